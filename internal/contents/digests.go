package contents

import (
	"slices"
	"sync/atomic"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/sides"
)

// digests is the SQL with which both servers hash many rows of a slice at once, in the order of their key.
//
// That is cheaper than a sum of hashes, most of all for packed rows. But equal rows may have different digests: they
// may come in another order, or be packed differently, as 1.5 and 1.50 are. So they are only tried until they first fail.
type digests struct {
	digesters [2]engine.Digester
	// row is what is hashed of a row. The rows are ordered by key, and spread over buckets by hashes.
	row, key [2]engine.SQL
	hashes   *hashes
	// packed says that row is binary. Only then has a slice several digests: on MariaDB, grouping costs what a digest saves.
	packed bool
	failed atomic.Bool
}

// newDigests is nil if equal digests would not prove equal rows.
func newDigests(t Table, h *hashes) *digests {
	if h == nil {
		return nil
	}
	d := &digests{hashes: h, packed: canPack(t)}
	for side, s := range t.Sides {
		digester, ok := s.Rows.Dialect().(engine.Digester)
		if !ok {
			return nil
		}
		d.digesters[side] = digester
		d.key[side] = s.Columns[0].SQL
		if d.packed {
			d.row[side] = s.Rows.Dialect().(engine.RowPacker).PackedRow(s.expressions())
		} else {
			d.row[side] = digester.RowText(h.fields[side])
		}
	}
	// Two servers could cut at the same place, and then only their warnings would stand between that and a match.
	if d.digesters[sides.Source].MayCutRows() && d.digesters[sides.Target].MayCutRows() {
		return nil
	}
	return d
}

func canPack(t Table) bool {
	source, target := t.Sides[sides.Source], t.Sides[sides.Target]
	_, sourcePacks := source.Rows.Dialect().(engine.RowPacker)
	_, targetPacks := target.Rows.Dialect().(engine.RowPacker)
	return sourcePacks && targetPacks && slices.EqualFunc(source.Columns, target.Columns, haveSameType)
}

func haveSameType(a, b query.Column) bool {
	a.Name = b.Name
	return a.Column == b.Column
}

// ask is a hashQuery.
func (d *digests) ask(rows *query.Relation, side int, buckets int64) *query.Rows {
	ordered := query.Selection{Columns: []engine.SQL{engine.Format("%s AS rowcount_row", d.row[side])}, OrderBy: d.key[side]}
	digested := query.Selection{
		Columns:        []engine.SQL{engine.Raw("0"), engine.Raw("count(*)"), d.digesters[side].RowsDigest(engine.Raw("rowcount_row"))},
		LongAggregates: true,
	}
	if buckets > 1 {
		ordered.Extra = []engine.SQL{engine.Format("%s AS rowcount_bucket", d.hashes.bucket(side, buckets))}
		digested.Columns[0] = engine.Raw("rowcount_bucket")
		digested.GroupBy = digested.Columns[:1]
	}
	return rows.Subquery(ordered).Rows(digested)
}
