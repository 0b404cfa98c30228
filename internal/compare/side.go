package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/sides"
)

const source, target = sides.Source, sides.Target

// database is a Side that has been reached.
type database struct {
	Side
	db      *query.Database
	dialect engine.Dialect
	run     engine.Runner
	catalog *catalog.Catalog
	// schema is nil where every table is named, and perhaps qualified.
	schema *catalog.Schema
}

func (s *Spec) open(ctx context.Context, side int, db *query.Database) (*database, error) {
	at := argument.Path{Block: sides.Names[side]}
	dialect, err := db.Dialect(ctx)
	if err != nil {
		return nil, at.With("database").Wrap(err)
	}
	d := &database{Side: [2]Side{s.Source, s.Target}[side], db: db, dialect: dialect, run: db.Runner(s.Timeout)}
	d.catalog = catalog.New(dialect, d.run)
	if d.Schema == "" && !s.AllTables {
		return d, nil
	}
	d.schema, err = d.catalog.Schema(ctx, d.Schema)
	if err == nil && side == source && s.AllTables {
		err = d.checkWholeSchema(ctx)
	}
	if err != nil {
		return nil, at.With("schema").Errorf("on the %s, %w", sides.Names[side], err)
	}
	return d, nil
}

// checkWholeSchema makes sure that the listing hides no table. One with no table at all is refused later.
func (d *database) checkWholeSchema(ctx context.Context) error {
	checker, hides := d.dialect.(engine.PrivilegeChecker)
	if !hides || len(d.schema.Tables) == 0 {
		return nil
	}
	return checker.CheckSchema(ctx, d.run, d.schema.Tables[0].Schema)
}

// refuseSelfComparison asks the servers who they are, since two URLs may lead to one database.
func refuseSelfComparison(ctx context.Context, pairs []*pair, databases [2]*database) error {
	i := slices.IndexFunc(pairs, (*pair).mayBeItself)
	if i < 0 {
		return nil
	}
	same, err := areOneServer(ctx, databases)
	if err != nil || !same {
		return err
	}
	return argument.Path{Block: "target", Name: "database"}.Errorf("table %q would be compared with itself, which always passes: "+
		"both sides lead to %s in %s; set the target's database or schema, or target_table",
		pairs[i].Name, strings.Join(pairs[i].tables[source].Path(), "."), databases[source].db.Location())
}

func areOneServer(ctx context.Context, databases [2]*database) (bool, error) {
	if databases[source].db == databases[target].db {
		return true, nil
	}
	identities, err := sides.Both(ctx, func(ctx context.Context, side int) (engine.Identity, error) {
		identity, err := databases[side].dialect.Identify(ctx, databases[side].run)
		if err != nil {
			return engine.Identity{}, fmt.Errorf("both sides have the same names, and the %s would not say which server it is: %w", sides.Names[side], err)
		}
		return identity, nil
	})
	if err != nil {
		return false, err
	}
	return identities[source].Is(identities[target]), nil
}
