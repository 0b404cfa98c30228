package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// pair is a source table and the target table that should match it.
type pair struct {
	Table
	// at is the table's block, or all_tables.
	at     argument.Path
	tables [2]engine.Table // zero if missing
	// whyMissing may say more of a target table that was not found.
	whyMissing string
}

// argumentAt is an argument of the table's block, if it has one.
func (p *pair) argumentAt(name string) argument.Path {
	if !p.at.Repeated {
		return p.at
	}
	return p.at.With(name)
}

func (p *pair) hasTarget() bool { return p.tables[target] != engine.Table{} }

// mayBeItself reports the same rows of a table of the same full name on both sides.
func (p *pair) mayBeItself() bool {
	sameRows := p.Validation == All || p.TargetWhere == "" || strings.TrimSpace(p.TargetWhere) == strings.TrimSpace(p.Where)
	return p.Validation != None && p.tables[source] == p.tables[target] && sameRows
}

func (s *Spec) pairTables(ctx context.Context, databases [2]*database) ([]*pair, error) {
	pairs, err := s.findSources(ctx, databases[source])
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(pairs, func(p *pair) bool { return p.Validation != None }) {
		return nil, argument.Path{Block: "source", Name: "schema"}.Wrap(
			engine.Errorf(engine.MissingTable, "nothing was compared: the source has no table to count"))
	}
	for _, p := range pairs {
		if p.Validation == None {
			continue
		}
		if err := s.findTarget(ctx, p, databases[target]); err != nil && engine.FaultOf(err) != engine.MissingTable {
			return nil, p.argumentAt("target_table").Errorf("on the target, %w", err)
		}
	}
	dropContestedTargets(pairs)
	return pairs, nil
}

func (s *Spec) findSources(ctx context.Context, from *database) ([]*pair, error) {
	var pairs []*pair
	named := map[engine.Table]bool{}
	for i, t := range s.Tables {
		p := &pair{Table: t, at: argument.Nth("table", i).With("name")}
		p.Name = strings.TrimSpace(p.Name)
		table, err := from.catalog.Table(ctx, catalog.Name{Schema: from.Schema, Table: t.Name})
		switch {
		case err != nil && (t.Validation != None || engine.FaultOf(err) != engine.MissingTable):
			return nil, p.at.Errorf("on the source, %w", err)
		case err == nil && named[table]:
			return nil, p.at.Errorf("table %q is named twice", table.Name)
		}
		named[table] = true
		p.tables[source] = table
		pairs = append(pairs, p)
	}
	if !s.AllTables {
		return pairs, nil
	}
	for _, table := range from.schema.Tables {
		if !table.Derived && !named[table] {
			pairs = append(pairs, &pair{Table: Table{Name: table.Name, Validation: All}, at: argument.Named("all_tables"), tables: [2]engine.Table{source: table}})
		}
	}
	return pairs, nil
}

// findTarget leaves the pair without one if it is missing.
func (s *Spec) findTarget(ctx context.Context, p *pair, in *database) (err error) {
	if p.TargetTable != "" {
		p.tables[target], err = in.catalog.Table(ctx, catalog.Name{Schema: in.Schema, Table: p.TargetTable})
		return err
	}
	name, schemaName := p.tables[source].Name, in.Schema
	if qualified := len(sqltext.SplitName(p.Name)) > 1 && p.Name != name; qualified && s.Source.Schema+s.Target.Schema == "" {
		schemaName = sqltext.QuoteName(p.tables[source].Schema)
	}
	schema, err := in.catalog.Schema(ctx, schemaName)
	if err != nil {
		return err
	}
	switch found := candidates(schema.Names, name, s.LooseNames); len(found) {
	case 0:
		p.whyMissing = adviseLooseNames(schema.Names, name)
	case 1:
		p.tables[target] = schema.Tables[found[0]]
	default:
		p.whyMissing = fmt.Sprintf(" (%s and %s both match; set target_table)", schema.Names.Name(found[0]), schema.Names.Name(found[1]))
	}
	return nil
}

// dropContestedTargets keeps one target from standing in for two tables: "Orders" is not copied just because orders
// is. A table that has the target's exact name, or names it in target_table, keeps it.
func dropContestedTargets(pairs []*pair) {
	claims := map[engine.Table]int{}
	for _, p := range pairs {
		claims[p.tables[target]]++
	}
	for _, p := range pairs {
		found := p.tables[target]
		if p.hasTarget() && claims[found] > 1 && p.TargetTable == "" && found.Name != p.tables[source].Name {
			p.tables[target] = engine.Table{}
		}
	}
}

// targetName is what the report calls the target table, whether it is there or not.
func (p *pair) targetName() string {
	if p.Validation == None {
		return cmp.Or(p.TargetTable, p.Name)
	}
	return cmp.Or(p.tables[target].Name, p.TargetTable, p.tables[source].Name)
}

// tablesOnlyOnTarget are worth telling of where whole schemas are meant to be equal.
func (c *comparison) tablesOnlyOnTarget(pairs []*pair) []string {
	if !c.AllTables || c.Depth != Contents {
		return nil
	}
	schema := c.databases[target].schema
	accounted := map[engine.Table]bool{}
	for _, p := range pairs {
		accounted[p.tables[target]] = true
		if p.Validation == None {
			for _, i := range candidates(schema.Names, catalog.Bare(p.targetName()), c.LooseNames) {
				accounted[schema.Tables[i]] = true
			}
		}
	}
	var names []string
	for _, table := range schema.Tables {
		if !table.Derived && !accounted[table] {
			names = append(names, table.Name)
		}
	}
	slices.Sort(names)
	return names
}
