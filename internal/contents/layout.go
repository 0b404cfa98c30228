package contents

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/sides"
)

// layout writes a row as one string, which is the same on both sides exactly when the rows are equal.
// The key comes first.
type layout struct {
	names       []string // on the source
	keyWidth    int
	normalizers [2]engine.RowNormalizer
}

func newLayout(t Table) layout {
	l := layout{keyWidth: t.KeyWidth}
	var operands [2][]engine.Operand
	for side, s := range t.Sides {
		operands[side] = query.Operands(s.Columns, s.Zone)
	}
	for _, column := range t.Sides[sides.Source].Columns {
		l.names = append(l.names, column.Name)
	}
	l.normalizers = engine.RowNormalizers(operands[sides.Source], operands[sides.Target])
	return l
}

// batch is encoded rows, in a buffer that is used again.
type batch struct {
	buffer []byte
	rows   []span
}

// span is where a row starts, where its key ends, and where it ends.
type span struct{ start, keyEnd, end int }

const batchBytes = 32 << 10

func (b *batch) isFull() bool { return len(b.buffer) >= batchBytes }

func (b *batch) reset() { b.buffer, b.rows = b.buffer[:0], b.rows[:0] }

func (l layout) encode(b *batch, side int, row []engine.Value) {
	s := span{start: len(b.buffer)}
	for i, v := range row {
		b.buffer = engine.AppendKey(b.buffer, abridged(l.normalizers[side][i].Normal(v)))
		if i+1 == l.keyWidth {
			s.keyEnd = len(b.buffer)
		}
	}
	s.end = len(b.buffer)
	if l.keyWidth == 0 {
		s.keyEnd = s.end
	}
	b.rows = append(b.rows, s)
}

// longestCell is the most of a value that is kept.
const longestCell = 256

// abridged replaces the end of a long value by its length and its SHA-256. The result is longer than any value
// that is kept whole, so it cannot be taken for one.
func abridged(v engine.Value) engine.Value {
	if len(v.Text) > longestCell {
		v.Text = fmt.Sprintf("%s%s%d bytes, SHA-256 %x", v.Text[:longestCell], abridgement, len(v.Text), sha256.Sum256([]byte(v.Text)))
	}
	return v
}

const abridgement = "... "

// abridgedEnd is what stands for the end of a long value, or "" if the value is whole.
func abridgedEnd(v engine.Value) string {
	if len(v.Text) <= longestCell {
		return ""
	}
	return v.Text[longestCell:]
}

func (l layout) decode(row string) []engine.Value {
	values := make([]engine.Value, len(l.names))
	for i := range values {
		values[i], row = engine.CutKey(row)
	}
	return values
}

// keyOf is the start of an encoded row, or all of it if there is no key.
func (l layout) keyOf(row string) string {
	if l.keyWidth == 0 {
		return row
	}
	rest := row
	for range l.keyWidth {
		_, rest = engine.CutKey(rest)
	}
	return row[:len(row)-len(rest)]
}

func (l layout) hasNullKey(row []engine.Value) bool {
	return slices.Contains(row[:l.keyWidth], engine.Value{})
}
