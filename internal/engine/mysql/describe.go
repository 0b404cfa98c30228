package mysql

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

// Describe also finds invisible columns, and types that travel as plain text.
func (d dialect) Describe(ctx context.Context, run engine.Runner, path []string) ([]engine.Column, error) {
	table := d.Quote(path...)
	shown, err := run(ctx, engine.Raw("SHOW FULL COLUMNS FROM "+table))
	if err != nil {
		return nil, err
	}
	columns := make([]engine.Column, len(shown.Rows))
	for i, row := range shown.Rows {
		columns[i] = declaredColumn(row[0].Text, row[1].Text, row[2].Text)
	}
	if d.mariaDB && slices.ContainsFunc(columns, mayBeJSON) {
		// A user who may not see the definition, as for a view, gets these columns compared as text.
		definition, err := run(ctx, engine.Raw("SHOW CREATE TABLE "+table))
		if err != nil && engine.FaultOf(err) != engine.HiddenTable {
			return nil, err
		}
		for i, c := range columns {
			if err == nil && mayBeJSON(c) && strings.Contains(definition.Rows[0][1].Text, "CHECK (json_valid("+d.Quote(c.Name)+"))") {
				columns[i].Kind = engine.JSON
			}
		}
	}
	return columns, nil
}

// mayBeJSON knows MariaDB's JSON, which is LONGTEXT with a constraint.
func mayBeJSON(c engine.Column) bool { return c.Type == "LONGTEXT" }

// declaredColumn reads a type such as "char(4)" or "int(10) unsigned".
func declaredColumn(name, declared, collation string) engine.Column {
	declared, _, _ = strings.Cut(strings.ToUpper(declared), " ")
	typeName, size, _ := strings.Cut(strings.TrimSuffix(declared, ")"), "(")
	c := columnOf(typeName)
	c.Name = name
	c.Charset, _, _ = strings.Cut(collation, "_")
	c.Integer = strings.HasSuffix(typeName, "INT") && c.Kind == engine.Number
	if typeName == "DECIMAL" || c.Kind == engine.Timestamp || c.Kind == engine.Time {
		digits := size[strings.IndexByte(size, ',')+1:] // the scale, or the precision of a time
		c.Fractional = digits != "" && digits != "0"
	}
	switch typeName {
	case "CHAR":
		c.Padded = true
		c.Width, _ = strconv.Atoi(size)
	case "UUID":
		c.Kind = engine.UUID
	}
	return c
}
