package compare

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"terraform-provider-rowcount/internal/contents"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/sides"
	"terraform-provider-rowcount/internal/tolerance"
)

// comparison is one run of a Spec.
type comparison struct {
	*Spec
	databases [2]*database
	contents  *contents.Comparer
	// tableSlots bounds the tables whose contents are compared at once.
	tableSlots *semaphore.Weighted
}

// tablesAtOnce hides the round trips of many small tables, as far as a default pool can.
const tablesAtOnce = 10

// Run compares once. Both sides and all tables are read at the same time, as far as the pools allow.
func (s *Spec) Run(ctx context.Context, sourceDB, targetDB *query.Database) Outcome {
	o, err := s.run(ctx, [2]*query.Database{sourceDB, targetDB})
	if err != nil {
		return Outcome{Verdict: gate.Failure(s.Name, err)}
	}
	return o
}

func (s *Spec) run(ctx context.Context, pools [2]*query.Database) (Outcome, error) {
	databases, err := sides.Both(ctx, func(ctx context.Context, side int) (*database, error) { return s.open(ctx, side, pools[side]) })
	if err != nil {
		return Outcome{}, err
	}
	pairs, err := s.pairTables(ctx, databases)
	if err != nil {
		return Outcome{}, err
	}
	if err := refuseSelfComparison(ctx, pairs, databases); err != nil {
		return Outcome{}, err
	}
	c := &comparison{Spec: s, databases: databases, tableSlots: semaphore.NewWeighted(tablesAtOnce)}
	c.contents = contents.NewComparer(*cmp.Or(s.Tuning, &contents.DefaultTuning), c.maxRows(), s.ShowRows)
	lines := make([]Line, len(pairs))
	tables, ctx := errgroup.WithContext(ctx)
	for i, p := range pairs {
		tables.Go(func() (err error) {
			lines[i], err = c.comparePair(ctx, p)
			return err
		})
	}
	if err := tables.Wait(); err != nil {
		return Outcome{}, err
	}
	return summarize(lines, c.tablesOnlyOnTarget(pairs)), nil
}

func (c *comparison) comparePair(ctx context.Context, p *pair) (Line, error) {
	if p.Validation == None {
		return Line{Table: p.Name, TargetTable: p.targetName(), Validation: None}, nil
	}
	options := query.Options{Variables: c.Variables, Timeout: c.Timeout, Warnings: query.AllowWarnings(c.AllowWarnings)}
	relations, err := c.relations(p, options)
	if err != nil {
		return Line{}, err
	}
	var l Line
	switch {
	case !p.hasTarget():
		l, err = countSource(ctx, p, relations[source])
	case cmp.Or(p.Depth, c.Depth) == Contents:
		l, err = c.compareContents(ctx, p, relations)
	case len(p.GroupBy) > 0:
		l, err = c.compareGroups(ctx, p, relations)
	default:
		l, err = c.compareCounts(ctx, p, relations)
	}
	if err != nil {
		return Line{}, err
	}
	l.Table, l.TargetTable, l.Validation = p.Name, p.targetName(), p.Validation
	l.Synchronized = len(l.faults) == 0
	l.warnings = options.Warnings.List()
	return l, nil
}

// relations are the rows to compare on each side. The target's is nil if that table is missing.
func (c *comparison) relations(p *pair, options query.Options) ([2]*query.Relation, error) {
	var relations [2]*query.Relation
	for side, d := range c.databases {
		if side == target && !p.hasTarget() {
			break
		}
		relations[side] = d.db.Table(d.dialect, p.tables[side], options)
		if p.Validation == All {
			continue
		}
		condition, err := c.condition(p, side, relations[side])
		if err != nil {
			return [2]*query.Relation{}, err
		}
		relations[side] = relations[side].Where(condition)
	}
	return relations, nil
}

// condition is where for one side. On the target, the table's qualified name in it becomes the target's.
func (c *comparison) condition(p *pair, side int, r *query.Relation) (engine.SQL, error) {
	at := p.argumentAt("where")
	switch {
	case side == source:
		return r.Condition(p.Where, at)
	case p.TargetWhere != "":
		return r.Condition(p.TargetWhere, p.argumentAt("target_where"))
	}
	onSource, err := query.BindCondition(c.databases[source].dialect, p.Where, nil, at)
	if err != nil {
		return nil, err
	}
	return r.Condition(onSource.Text.Rename(p.tables[source].Path(), r.Dialect().Quote(p.tables[target].Path()...)), at)
}

func (c *comparison) tolerance(p *pair) tolerance.Tolerance { return cmp.Or(p.Tolerance, c.Tolerance) }

func (c *comparison) maxRows() int { return cmp.Or(c.MaxRows, query.DefaultMaxRows) }

// errorOn names the table and the side of an error, and places it at an argument of the table's block.
func (p *pair) errorOn(side int, argumentName string, err error) error {
	if err == nil {
		return nil
	}
	return p.argumentAt(argumentName).Errorf("table %s on the %s: %w", p.tables[side].Name, sides.Names[side], err)
}

// readError is errorOn for a statement that reads the rows, where the condition is the likeliest cause.
func (p *pair) readError(side int, err error) error {
	switch {
	case p.Validation != Partial:
		return p.errorOn(side, "name", err)
	case side == target && p.TargetWhere != "":
		return p.errorOn(side, "target_where", err)
	}
	return p.errorOn(side, "where", err)
}

// described has the columns of both sides, which then write their values alike.
func (p *pair) described(ctx context.Context, relations [2]*query.Relation) ([2]*query.Relation, error) {
	described, err := sides.Both(ctx, func(ctx context.Context, side int) (*query.Relation, error) {
		r, err := relations[side].Described(ctx)
		return r, p.errorOn(side, "name", err)
	})
	if err != nil {
		return [2]*query.Relation{}, err
	}
	style := p.textStyle(slices.Concat(described[source].Columns().List, described[target].Columns().List))
	return [2]*query.Relation{described[source].InStyle(style), described[target].InStyle(style)}, nil
}

// textStyle keeps the session's time zone wherever a condition or a view could depend on it.
func (p *pair) textStyle(columns []engine.Column) engine.TextStyle {
	switch {
	case !slices.ContainsFunc(columns, func(c engine.Column) bool { return c.Styled }):
		return engine.SessionStyle
	case p.Validation == Partial || p.tables[source].Derived || p.tables[target].Derived:
		return engine.ISOStyle
	}
	return engine.ISOStyleInUTC
}
