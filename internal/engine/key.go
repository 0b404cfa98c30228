package engine

import "encoding/binary"

// AppendKey adds a normal value to a key, in such a way that different lists of values give different keys.
func AppendKey(key []byte, v Value) []byte {
	key = append(key, byte(v.Kind))
	key = binary.AppendUvarint(key, uint64(len(v.Text)))
	return append(key, v.Text...)
}

// CutKey takes the first value off a key that AppendKey made.
func CutKey(key string) (v Value, rest string) {
	length, size := binary.Uvarint([]byte(key[1:min(len(key), 1+binary.MaxVarintLen64)]))
	start := 1 + size
	end := start + int(length)
	return Value{Kind(key[0]), key[start:end]}, key[end:]
}
