package sqlite

import (
	"context"
	"os"

	"terraform-provider-rowcount/internal/engine"
)

func (dialect) Comparable(column engine.SQL, c engine.Column) (engine.SQL, engine.Column) {
	return column, c
}

func (dialect) PrimaryKey(ctx context.Context, run engine.Runner, t engine.Table) ([]string, error) {
	return engine.Texts(ctx, run, engine.Format("SELECT name FROM pragma_table_info(%s) WHERE pk > 0 ORDER BY pk", engine.Bound(engine.String(t.Name))), 0)
}

// Identify goes by the file itself, which may have many paths.
func (dialect) Identify(ctx context.Context, run engine.Runner) (engine.Identity, error) {
	path, err := engine.Single(ctx, run, engine.Raw("SELECT file FROM pragma_database_list WHERE name = 'main'"))
	if err != nil {
		return engine.Identity{}, err
	}
	file, err := os.Stat(path.Text)
	if err != nil {
		return engine.Identity{}, err
	}
	return engine.Identity{File: file}, nil
}
