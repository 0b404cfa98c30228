package tfmodel

import (
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/sqltext"
)

// CSV writes the named columns of a list of objects.
func CSV(rows, columns tftypes.Value) (string, error) {
	var names []string
	for _, name := range as[[]tftypes.Value](columns) {
		names = append(names, as[string](name))
	}
	table, err := cells(rows, names)
	switch {
	case err != nil:
		return "", err
	case names == nil:
		return "", errors.New("columns is empty")
	}
	return report.CSV(names, table), nil
}

func cells(rows tftypes.Value, columns []string) ([][]engine.Value, error) {
	if rows.IsNull() || !hasElements(rows) {
		return nil, errors.New("rows must be a list of objects")
	}
	objects := as[[]tftypes.Value](rows)
	table := make([][]engine.Value, len(objects))
	for i, object := range objects {
		if object.IsNull() || !hasFields(object) {
			return nil, fmt.Errorf("row %d is not an object", i)
		}
		fields := Fields(object)
		table[i] = make([]engine.Value, len(columns))
		for j, column := range columns {
			v, ok := fields[column]
			if !ok {
				return nil, fmt.Errorf("row %d has no column %q (%s)", i, column, sqltext.Listed(fields))
			}
			value, ok := scalar(v)
			if !ok {
				return nil, fmt.Errorf("column %q of row %d is not a string, number or bool; jsonencode() makes a string of it", column, i)
			}
			table[i][j] = value
		}
	}
	return table, nil
}
