package contents

import (
	"cmp"
	"crypto/rand"
	"slices"
	"sync/atomic"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/sides"
)

// hashes is the SQL with which both servers hash a table's rows.
type hashes struct {
	hashers [2]engine.Hasher
	// row is a row's hash, and key is a number that spreads rows over buckets.
	row, key [2]engine.SQL
	// fields are the parts of a row's text.
	fields [2][]engine.SQL
	// keyIsExact says that equal keys are always in the same bucket, so that buckets can be judged apart.
	keyIsExact bool
	// failed says that a server could not hash, so that no other part tries.
	failed atomic.Bool
}

// mostKeyColumns are enough to spread rows, and each takes time.
const mostKeyColumns = 3

// newHashes is nil if equal hashes would not prove equal rows.
func newHashes(t Table) *hashes {
	h := &hashes{keyIsExact: true}
	for side, s := range t.Sides {
		hasher, ok := s.Rows.Dialect().(engine.Hasher)
		if !ok || !hasher.CanHash() {
			return nil
		}
		h.hashers[side] = hasher
	}
	source, target := query.Operands(t.Sides[0].Columns, t.Sides[0].Zone), query.Operands(t.Sides[1].Columns, t.Sides[1].Zone)
	keyWidth := min(cmp.Or(t.KeyWidth, len(source)), mostKeyColumns)
	var keyFields [2][]engine.SQL
	for i := range source {
		if !sameTextIsSameValue(source[i], target[i]) {
			return nil
		}
		for side, s := range t.Sides {
			own := h.fieldsOf(side, s.Columns[i], mayHoldAnyText(source[i].Kind) || mayHoldAnyText(target[i].Kind))
			if own == nil {
				return nil
			}
			h.fields[side] = append(h.fields[side], own...)
		}
		if i < keyWidth {
			keyFields = h.fields
			h.keyIsExact = h.keyIsExact && sameValueIsSameText(source[i].Column, target[i].Column)
		}
	}
	// A new salt for each comparison keeps data from being made so that sums collide.
	salt := []engine.SQL{engine.Raw("'" + rand.Text()[:8] + "'")}
	for side, hasher := range h.hashers {
		h.row[side] = hasher.Hash(slices.Concat(salt, h.fields[side]))
		h.key[side] = hasher.Hash(keyFields[side])
		if t.KeyWidth == 1 && source[0].Integer && target[0].Integer {
			h.key[side] = engine.Format("coalesce(%s, 0)", t.Sides[side].Columns[0].SQL)
		}
	}
	return h
}

// fieldsOf gives a column's part of a row's text. Text that may be empty, or hold the separator, follows its length, so
// that it cannot be taken for NULL, or for the end of one field and the start of the next.
func (h *hashes) fieldsOf(side int, column query.Column, withLength bool) []engine.SQL {
	text := h.hashers[side].HashText(column.SQL, column.Column)
	switch {
	case text == nil:
		return nil
	case withLength && column.Kind == engine.UUID: // whose text would else be made twice
		return []engine.SQL{engine.Format("CASE WHEN %s IS NOT NULL THEN '36' END", column.SQL), text}
	case withLength:
		return []engine.SQL{h.hashers[side].Length(text), text}
	}
	return []engine.SQL{text}
}

func mayHoldAnyText(k engine.Kind) bool {
	return k == engine.Text || k == engine.JSON || k == engine.Bytes || k == engine.Bits
}

// sameTextIsSameValue says whether two columns' values are equal whenever engine.Hasher writes them alike.
func sameTextIsSameValue(a, b engine.Operand) bool {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.FloatBits > 0 || b.FloatBits > 0:
		return a.FloatBits > 0 && b.FloatBits > 0
	case a.Kind == b.Kind, a.Kind == engine.Number && b.Kind == engine.Bool:
		return true
	case a.Kind == engine.Timestamp && b.Kind == engine.Instant, a.Kind == engine.Text && b.Kind == engine.Instant:
		return a.InUTC()
	}
	return a.Kind == engine.Text && b.Kind != engine.Bytes
}

// sameValueIsSameText is the reverse. It is cautious, and knows only the usual types of keys.
func sameValueIsSameText(a, b engine.Column) bool {
	switch {
	case a.Integer && b.Integer:
		return true
	case a.Kind != b.Kind:
		return false
	}
	return a.Kind == engine.UUID || a.Kind == engine.Date || a.Kind == engine.Bytes || a.Kind == engine.Text && a.Padded == b.Padded && a.Width == b.Width
}

func (h *hashes) bucket(side int, buckets int64) engine.SQL {
	return engine.Format("(%s % %s)", h.key[side], engine.Integers([]int64{buckets}))
}

// sums is a hashQuery that adds up a hash of each row, so that their order does not matter.
func (h *hashes) sums(rows *query.Relation, side int, buckets int64) *query.Rows {
	return rows.Rows(query.Selection{
		Columns: []engine.SQL{h.bucket(side, buckets), engine.Raw("count(*)"), h.hashers[side].Sum(h.row[side])},
		GroupBy: []engine.SQL{engine.Raw("1")},
	})
}

// inBuckets has only the rows of some buckets.
func (h *hashes) inBuckets(p part, buckets int64, wanted []int64) part {
	for _, side := range []int{sides.Source, sides.Target} {
		p[side] = p[side].Where(engine.Format("%s IN (%s)", h.bucket(side, buckets), engine.Integers(wanted)))
	}
	return p
}
