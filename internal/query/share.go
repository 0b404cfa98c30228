package query

import (
	"context"
	"slices"
	"time"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/scan"
)

// scanRequest writes counts so that they can stand beside other checks' in one scan. It keeps out subqueries, which
// are far slower there, and functions that we do not know, which could hold the others up.
func (r *Relation) scanRequest(aggregates []Aggregate) (scan.Request, bool) {
	_, plans := r.dialect.(engine.Planner)
	if !plans || !r.isTable() || slices.ContainsFunc(aggregates, func(a Aggregate) bool { return a.condition == nil }) {
		return scan.Request{}, false
	}
	if quirk, ok := r.dialect.(engine.WhereQuirk); ok && quirk.DiffersOutsideWhere(r.scanned(r.filter)) {
		return scan.Request{}, false
	}
	list := []engine.SQL{countAll}
	if r.filter != nil {
		list[0] = r.dialect.CountIf(r.filter)
	}
	for _, a := range aggregates {
		list = append(list, r.dialect.CountIf(both(r.filter, a.condition)))
	}
	text := r.scanned(engine.Join(list, ", "))
	if text.Has("select") || text.Has("table") || text.CallsUnknown() {
		return scan.Request{}, false
	}
	return scan.Request{Table: r.dialect.Quote(r.path...), Timeout: r.Timeout, Aggregates: list, Filter: r.filter, Pattern: text.Pattern()}, true
}

// scanner runs shared scans. Only a dialect that is an engine.Planner gets here.
type scanner struct{ db *connect.DB }

func (s scanner) Cost(ctx context.Context, table string, statement engine.SQL, timeout time.Duration) (engine.Cost, error) {
	dialect, err := s.db.Dialect(ctx)
	if err != nil {
		return engine.Cost{}, err
	}
	return dialect.(engine.Planner).Cost(ctx, s.db.Runner(timeout), table, statement)
}

func (s scanner) Row(ctx context.Context, statement engine.SQL, timeout time.Duration) ([]engine.Value, error) {
	dialect, err := s.db.Dialect(ctx)
	if err != nil {
		return nil, err
	}
	return session{db: s.db, dialect: dialect, Options: Options{Timeout: timeout}}.aggregateRow(ctx, statement)
}
