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

// RowNormalizer has a Normalizer for each column of one side.
type RowNormalizer []Normalizer

// RowNormalizers pairs the columns of two sides by their position.
func RowNormalizers(a, b []Operand) [2]RowNormalizer {
	var both [2]RowNormalizer
	for i := range a {
		pair := Normalizers(a[i], b[i])
		both[0] = append(both[0], pair[0])
		both[1] = append(both[1], pair[1])
	}
	return both
}

// Key is the same for two rows exactly when they are equal.
func (n RowNormalizer) Key(row []Value) string {
	var key []byte
	for i, v := range row {
		key = AppendKey(key, n[i].Normal(v))
	}
	return string(key)
}
