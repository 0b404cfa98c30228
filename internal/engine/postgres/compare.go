package postgres

import (
	"context"

	"terraform-provider-rowcount/internal/engine"
)

func (dialect) Comparable(column engine.SQL, c engine.Column) (engine.SQL, engine.Column) {
	switch {
	case c.Type == moneyType: // its own text depends on the locale
		return engine.Format("%s::numeric", column), engine.Column{Name: c.Name, Kind: engine.Number}
	case c.Kind == engine.Text && c.Type != textType:
		// This is the text that clients get. A cast may give another, as it does for inet.
		c.Type = textType
		return engine.Format("(CASE WHEN num_nulls(%s) = 0 THEN concat(%s) END)", column, column), c
	}
	return column, c
}

// PrimaryKey reads the constraint, because the index also lists the columns of INCLUDE.
func (d dialect) PrimaryKey(ctx context.Context, run engine.Runner, t engine.Table) ([]string, error) {
	return engine.Texts(ctx, run, engine.Format(`
		SELECT a.attname FROM pg_catalog.pg_constraint k
		JOIN pg_catalog.pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = ANY (k.conkey)
		WHERE k.conrelid = %s::regclass AND k.contype = 'p' ORDER BY array_position(k.conkey, a.attnum)`,
		engine.Bound(engine.String(d.Quote(t.Schema, t.Name)))), 0)
}

// Identify goes by the microsecond at which the server started. Its system identifier is shared by every copy.
func (dialect) Identify(ctx context.Context, run engine.Runner) (engine.Identity, error) {
	return engine.ServerIdentity(ctx, run, "SELECT to_char(pg_postmaster_start_time() AT TIME ZONE 'UTC', 'YYYYMMDDHH24MISSUS') || current_setting('port')")
}
