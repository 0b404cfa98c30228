package trino

import (
	"context"

	"terraform-provider-rowcount/internal/engine"
)

// Comparable reads times as text, because the client library drops their digits beyond the nanosecond.
func (dialect) Comparable(column engine.SQL, c engine.Column) (engine.SQL, engine.Column) {
	switch {
	case c.Kind == engine.Instant:
		return engine.Format("CAST(%s AT TIME ZONE 'UTC' AS varchar)", column), c
	case c.Kind == engine.Timestamp, c.Kind == engine.Time, c.Type == "TIME WITH TIME ZONE":
		return engine.Format("CAST(%s AS varchar)", column), c
	}
	return column, c
}

// PrimaryKey finds none, because Trino's tables have no keys.
func (dialect) PrimaryKey(context.Context, engine.Runner, engine.Table) ([]string, error) {
	return nil, nil
}

func (dialect) Identify(ctx context.Context, run engine.Runner) (engine.Identity, error) {
	return engine.ServerIdentity(ctx, run, "SELECT min(node_id || ' ' || http_uri) FROM system.runtime.nodes WHERE coordinator")
}
