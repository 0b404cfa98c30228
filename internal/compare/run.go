package compare

import (
	"context"

	"golang.org/x/sync/errgroup"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/check"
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

func (s *Spec) countSide(ctx context.Context, p *pair, on *side, table engine.Table, where string, into *check.Outcome) error {
	spec := check.Spec{
		Table: catalog.Name{Table: table.Name}, Where: where, GroupBy: p.GroupBy, ExactKeys: true,
		Variables: s.Variables, Timeout: s.Timeout, MaxRows: s.MaxRows, AllowWarnings: s.AllowWarnings,
	}
	if *into = spec.RunOn(ctx, on.db, table); into.Err != nil {
		return p.at.Errorf("table %s on the %s: %w", table.Name, on.at.Block, into.Err)
	}
	return nil
}
