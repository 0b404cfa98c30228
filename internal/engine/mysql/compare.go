package mysql

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-rowcount/internal/engine"
)

const (
	timestampType = "TIMESTAMP"
	zeroTimestamp = "0000-00-00 00:00:00"
)

// losslessCharsets are those whose every value has its own text in Unicode.
var losslessCharsets = []string{"", "utf8mb4", "utf8mb3", "utf8", "latin1", "ascii", "ucs2", "utf16", "utf16le", "utf32", "binary"}

func (d dialect) Comparable(column engine.SQL, c engine.Column) (engine.SQL, engine.Column) {
	switch {
	case c.Type == timestampType:
		// UNIX_TIMESTAMP gives what is stored, whatever the session's zone. Changing that zone would change what where means.
		c.Kind = engine.Instant
		return engine.Format("IF(unix_timestamp(%s) = 0, '"+zeroTimestamp+"', "+
			"concat(TIMESTAMP '1970-01-01 00:00:00' + INTERVAL unix_timestamp(%s) SECOND, 'Z'))", column, column), c
	case c.Type == "YEAR": // which would else take 6 for 2006
		return engine.Format("(%s + 0)", column), c
	case c.Kind == engine.Text && !slices.Contains(losslessCharsets, c.Charset):
		// Every byte that Unicode lacks arrives as a question mark, so such text also shows its bytes.
		unicode := engine.Format("CONVERT(%s USING utf8mb4)", column)
		return engine.Format("IF(instr(%s, '?') = 0 OR hex(CONVERT(%s USING %s)) = hex(%s), %s, concat(%s, ' (bytes ', hex(%s), ')'))",
			unicode, unicode, engine.Raw(d.Quote(c.Charset)), column, unicode, unicode, column), c
	}
	return column, c
}

func (d dialect) PrimaryKey(ctx context.Context, run engine.Runner, t engine.Table) ([]string, error) {
	const columnName = 4
	return engine.Texts(ctx, run, engine.Raw("SHOW KEYS FROM "+d.Quote(t.Path()...)+" WHERE Key_name = 'PRIMARY'"), columnName)
}

// Identify adds the end of a UUID, which the server draws at random when it starts. Containers and restored
// snapshots may have all the rest in common.
func (dialect) Identify(ctx context.Context, run engine.Runner) (engine.Identity, error) {
	return engine.ServerIdentity(ctx, run, "SELECT concat_ws(' ', @@hostname, @@port, @@server_id, right(uuid(), 17))")
}

// CheckSchema selects from a table that does not exist. Only a user who may read the whole schema is told so.
func (d dialect) CheckSchema(ctx context.Context, run engine.Runner, schema string) error {
	_, err := run(ctx, engine.Raw("SELECT 1 FROM "+d.Quote(schema, "rowcount_no_such_table")))
	switch engine.FaultOf(err) {
	case engine.MissingTable:
		return nil
	case engine.HiddenTable:
		return fmt.Errorf("this user may not read the whole schema, so the server may hide tables from all_tables; "+
			"grant SELECT on %s.*, or name each table in a table block", d.Quote(schema))
	default:
		return err
	}
}

func (d dialect) CheckColumns(ctx context.Context, run engine.Runner, t engine.Table) error {
	_, err := run(ctx, engine.Raw("SELECT * FROM "+d.Quote(t.Path()...)+" LIMIT 0"))
	return err
}
