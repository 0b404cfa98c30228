package compare

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/contents"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/sides"
)

func (c *comparison) compareContents(ctx context.Context, p *pair, relations [2]*query.Relation) (Line, error) {
	if err := c.tableSlots.Acquire(ctx, 1); err != nil {
		return Line{}, err
	}
	defer c.tableSlots.Release(1)
	relations, err := p.described(ctx, relations)
	if err != nil {
		return Line{}, err
	}
	primaryKeys, err := sides.Both(ctx, func(ctx context.Context, side int) ([]string, error) {
		key, err := c.databases[side].inspect(ctx, p.tables[side], side == source && !c.mayReadWholeSchemaOf(p))
		return key, p.errorOn(side, "name", err)
	})
	if err != nil {
		return Line{}, err
	}
	matcher, err := c.matchColumns(p, relations)
	if err != nil {
		return Line{}, err
	}
	columns, err := matcher.layout(p, primaryKeys[source])
	if err != nil {
		return Line{}, err
	}
	l, err := c.compareRows(ctx, p, relations, columns, primaryKeys)
	if err != nil {
		return Line{}, err
	}
	l.faults = slices.Concat(l.faults, columns.missing)
	if columns.onlyOnTarget != nil {
		l.remarks = append(l.remarks, "only on the target: "+strings.Join(columns.onlyOnTarget, ", "))
	}
	return l, nil
}

// mayReadWholeSchemaOf spares a round trip for each table where that has been checked once for all.
func (c *comparison) mayReadWholeSchemaOf(p *pair) bool {
	listed := c.databases[source].schema
	return c.AllTables && len(listed.Tables) > 0 && listed.Tables[0].Schema == p.tables[source].Schema
}

// inspect gives a table's primary key. With wholeRows, it also makes sure that no column is hidden from the user.
func (d *database) inspect(ctx context.Context, table engine.Table, wholeRows bool) ([]string, error) {
	if checker, hides := d.dialect.(engine.PrivilegeChecker); hides && wholeRows {
		if err := checker.CheckColumns(ctx, d.run, table); err != nil {
			return nil, fmt.Errorf("its contents can be compared only by a user who may read every column: %w", err)
		}
	}
	return d.dialect.PrimaryKey(ctx, d.run, table)
}

func (c *comparison) compareRows(ctx context.Context, p *pair, relations [2]*query.Relation, columns layout, primaryKeys [2][]string) (Line, error) {
	if len(columns.columns) == 0 {
		return c.compareCounts(ctx, p, relations) // the sides have no column in common
	}
	table := contents.Table{Name: p.Name, KeyWidth: columns.keyWidth, Indexed: true, Tolerance: c.tolerance(p)}
	for side, r := range relations {
		s := contents.Side{Rows: r, Zone: c.databases[side].Zone, Explain: func(err error) error { return p.readError(side, err) }}
		for _, indexes := range columns.columns {
			s.Columns = append(s.Columns, r.ComparableAt(indexes[side]))
		}
		table.Sides[side] = s
		table.Indexed = table.Indexed && len(primaryKeys[side]) > 0 && primaryKeys[side][0] == s.Columns[0].Name
	}
	result, err := c.contents.Compare(ctx, table)
	if err != nil {
		return Line{}, err
	}
	l := Line{Source: &result.Rows[source], Target: &result.Rows[target], Fetched: result.Fetched, evidence: result.Sample}
	if result.Stopped {
		l.faults = []string{fmt.Sprintf("more than %d rows differ (max_rows), so the comparison stopped", c.maxRows())}
		l.evidence = strings.TrimRight(describeStop(result.Differences)+"\n"+result.Sample, "\n")
		return l, nil
	}
	l.Differences = &result.Differences
	switch {
	case !table.Tolerance.Allows(result.Total(), result.Rows[source]):
		l.faults = describe(result.Differences)
	case result.Total() > 0:
		l.remarks = []string{"within the tolerance: " + strings.Join(describe(result.Differences), ", ")}
		l.evidence = ""
	}
	return l, nil
}

func describe(d contents.Differences) []string {
	var parts []string
	if d.Missing > 0 {
		parts = append(parts, report.Count(d.Missing, "row")+" missing")
	}
	if d.Extra > 0 {
		parts = append(parts, report.Count(d.Extra, "row")+" extra")
	}
	if d.Changed > 0 {
		var columns []string
		for _, name := range slices.Sorted(maps.Keys(d.ChangedColumns)) {
			columns = append(columns, fmt.Sprintf("%s in %d", name, d.ChangedColumns[name]))
		}
		parts = append(parts, fmt.Sprintf("%s changed (%s)", report.Count(d.Changed, "row"), strings.Join(columns, ", ")))
	}
	return parts
}

// describeStop depends on how far the comparison came, so it is kept out of the summary, which reaches state.
func describeStop(d contents.Differences) string {
	var seen []string
	if d.Missing > 0 {
		seen = append(seen, "missing rows")
	}
	if d.Extra > 0 {
		seen = append(seen, "extra rows")
	}
	if d.Changed > 0 {
		seen = append(seen, "changes in "+strings.Join(slices.Sorted(maps.Keys(d.ChangedColumns)), ", "))
	}
	return "  Before it stopped, it saw " + strings.Join(seen, " and ") + "."
}
