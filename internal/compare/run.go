package compare

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/query"
)

// Run compares once. Both sides and all tables are counted at the same time, as far as the pools allow.
func (s *Spec) Run(ctx context.Context, sourceDB, targetDB *query.Database) Outcome {
	source := &side{Side: s.Source, db: sourceDB, at: argument.Path{Block: "source"}}
	target := &side{Side: s.Target, db: targetDB, at: argument.Path{Block: "target"}}
	pairs, err := s.count(ctx, source, target)
	if err != nil {
		return Outcome{Verdict: gate.Failure(s.Name, err)}
	}
	o := s.judge(pairs)
	if sourceDB != targetDB && sourceDB.Location() == targetDB.Location() && s.Source.Schema == s.Target.Schema {
		o.Warnings = append(o.Warnings, "the source and the target are the same database, "+sourceDB.Location())
	}
	return o
}

func (s *Spec) count(ctx context.Context, source, target *side) ([]*pair, error) {
	opening, openCtx := errgroup.WithContext(ctx)
	opening.Go(func() error { return source.open(openCtx, s) })
	opening.Go(func() error { return target.open(openCtx, s) })
	if err := opening.Wait(); err != nil {
		return nil, err
	}
	pairs, err := s.pairs(ctx, source, target)
	if err != nil {
		return nil, err
	}
	counting, ctx := errgroup.WithContext(ctx)
	for _, p := range pairs {
		if p.Validation == None {
			continue
		}
		p.warnings = query.AllowWarnings(s.AllowWarnings)
		onSource, onTarget, err := p.filters(source, target)
		if err != nil {
			counting.Go(func() error { return err })
			break
		}
		counting.Go(func() error { return s.countSide(ctx, p, source, p.source, onSource, &p.counts[0]) })
		if p.target.Name != "" {
			counting.Go(func() error { return s.countSide(ctx, p, target, p.target, onTarget, &p.counts[1]) })
		}
	}
	return pairs, counting.Wait()
}

func (s *Spec) countSide(ctx context.Context, p *pair, on *side, table engine.Table, where string, into *query.Groups) error {
	groups, err := s.countGroups(ctx, p, on, table, where)
	if err != nil {
		return p.at.Errorf("table %s on the %s: %w", table.Name, on.at.Block, err)
	}
	*into = groups
	return nil
}

func (s *Spec) countGroups(ctx context.Context, p *pair, on *side, table engine.Table, where string) (query.Groups, error) {
	r := on.db.Table(on.dialect, table, query.Options{Variables: s.Variables, Timeout: s.Timeout, Warnings: p.warnings})
	if where != "" {
		condition, err := r.Condition(where, p.at.With("where"))
		if err != nil {
			return query.Groups{}, err
		}
		r = r.Where(condition)
	}
	if len(p.GroupBy) == 0 {
		rows, err := r.Count(ctx)
		return query.Groups{Rows: rows}, err
	}
	r, err := r.Described(ctx)
	if err != nil {
		return query.Groups{}, err
	}
	grouping := query.Grouping{Cap: query.MaxRows(cmp.Or(s.MaxRows, query.DefaultMaxRows), "groups")}
	for _, name := range p.GroupBy {
		column, err := r.Column(name)
		if err != nil {
			return query.Groups{}, err
		}
		grouping.Keys = append(grouping.Keys, column.SQL)
		grouping.By = append(grouping.By, column.SQL)
		if column.Kind == engine.Text {
			grouping.By = append(grouping.By, on.dialect.ExactText(column.SQL))
		}
	}
	return r.Groups(ctx, grouping)
}
