package compare

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/sqltext"
)

// side is a Side that has been reached.
type side struct {
	Side
	at      argument.Path
	db      *query.Database
	dialect engine.Dialect
	catalog *catalog.Catalog
	tables  []engine.Table
}

func (s *side) open(ctx context.Context, spec *Spec) error {
	dialect, err := s.db.Dialect(ctx)
	if err != nil {
		return s.at.With("database").Wrap(err)
	}
	s.dialect, s.catalog = dialect, catalog.New(dialect, s.db.Runner(spec.Timeout))
	if s.Schema == "" && (!spec.AllTables || s.at.Block == "target") {
		return nil // the names may all be qualified
	}
	schema, err := s.catalog.Schema(ctx, s.Schema)
	if err != nil {
		return s.at.With("schema").Errorf("on the %s, %w", s.at.Block, err)
	}
	s.tables = schema.Tables
	return nil
}

// pair is a source table and the target table that should match it.
type pair struct {
	Table
	at             argument.Path
	source, target engine.Table // zero if missing
	counts         [2]query.Groups
	warnings       *query.Warnings
}

func (s *Spec) pairs(ctx context.Context, source, target *side) ([]*pair, error) {
	var pairs []*pair
	named := map[engine.Table]bool{}
	for i, t := range s.Tables {
		p := &pair{Table: t, at: argument.Nth("table", i)}
		p.Name = strings.TrimSpace(p.Name)
		var err error
		p.source, err = source.catalog.Table(ctx, catalog.Name{Schema: source.Schema, Table: t.Name})
		switch {
		case err != nil && (t.Validation != None || engine.FaultOf(err) != engine.MissingTable):
			return nil, p.at.With("name").Errorf("on the source, %w", err)
		case err == nil && named[p.source]:
			return nil, p.at.With("name").Errorf("table %q is named twice", p.source.Name)
		}
		named[p.source], pairs = true, append(pairs, p)
	}
	for _, t := range source.tables {
		if s.AllTables && !t.Derived && !named[t] {
			pairs = append(pairs, &pair{Table: Table{Name: t.Name, Validation: All}, at: argument.Named("all_tables"), source: t})
		}
	}
	if !slices.ContainsFunc(pairs, func(p *pair) bool { return p.Validation != None }) {
		return nil, source.at.With("schema").Wrap(engine.Errorf(engine.MissingTable, "nothing was compared: the source has no table to count"))
	}
	return pairs, findTargets(ctx, pairs, source, target)
}

func findTargets(ctx context.Context, pairs []*pair, source, target *side) error {
	exact := map[engine.Table]bool{}
	for _, p := range pairs {
		if p.Validation == None {
			p.TargetTable = cmp.Or(p.TargetTable, p.Name)
			continue
		}
		written := catalog.Name{Schema: target.Schema, Table: p.TargetTable}
		if p.TargetTable == "" {
			written.Table = sqltext.QuoteName(p.source.Name)
			if qualified := len(sqltext.SplitName(p.Name)) > 1 && p.Name != p.source.Name; qualified && source.Schema+target.Schema == "" {
				written.Schema = p.source.Schema
			}
		}
		var err error
		if p.target, err = target.catalog.Table(ctx, written); err != nil && engine.FaultOf(err) != engine.MissingTable {
			return p.at.Errorf("on the target, %w", err)
		}
		exact[p.target] = exact[p.target] || p.target.Name == p.source.Name
		if source.db == target.db && p.source == p.target && (p.Validation == All || p.TargetWhere == "") {
			return target.at.Errorf("table %q would be compared with itself, which always passes; "+
				"set the target's database or schema, or target_table", p.Name)
		}
	}
	for _, p := range pairs {
		// "Orders" is not copied just because orders is.
		if p.TargetTable == "" && exact[p.target] && p.target.Name != p.source.Name {
			p.target = engine.Table{}
		}
		p.TargetTable = cmp.Or(p.target.Name, p.TargetTable, p.source.Name)
	}
	return nil
}

// filters gives the condition for each side.
func (p *pair) filters(source, target *side) (onSource, onTarget string, err error) {
	if p.Validation == All {
		return "", "", nil
	}
	if p.TargetWhere != "" || p.target.Name == "" {
		return p.Where, p.TargetWhere, nil
	}
	bound, err := query.BindCondition(source.dialect, p.Where, nil, p.at.With("where"))
	return p.Where, bound.Text.Rename(p.source.Path(), target.dialect.Quote(p.target.Path()...)), err
}
