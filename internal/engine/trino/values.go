package trino

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"github.com/trinodb/trino-go-client/trino"

	"terraform-provider-rowcount/internal/engine"
)

var layouts = map[string]string{
	"DATE":                engine.DateLayout,
	"TIMESTAMP":           engine.TimestampLayout,
	"TIME":                "15:04:05.999999999",
	"TIME WITH TIME ZONE": "15:04:05.999999999-07:00",
}

func types(name string) (engine.Column, func(driver.Value) engine.Value) {
	column := engine.Column{Kind: engine.Text, Padded: name == "CHAR"}
	switch name {
	case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "REAL", "DOUBLE", "DECIMAL":
		column.Kind = engine.Number
	case "BOOLEAN":
		column.Kind = engine.Bool
	}
	return column, func(cell driver.Value) engine.Value {
		switch v := cell.(type) {
		case string:
			if column.Kind == engine.Number {
				return engine.Numeric(v)
			}
			return engine.String(v)
		case int64:
			return engine.Int(v)
		case float64:
			return engine.Float(v, 64) // a REAL arrives as its shortest decimal
		case bool:
			return engine.Boolean(v)
		case []byte:
			return engine.Binary(v)
		case time.Time:
			if layout, ok := layouts[name]; ok {
				return engine.String(v.Format(layout))
			}
			return engine.Instant(v)
		}
		text, err := json.Marshal(plain(cell))
		if err != nil { // NaN inside a row
			return engine.String(fmt.Sprint(plain(cell)))
		}
		return engine.String(string(text))
	}
}

// plain turns the library's rows into arrays, which is how Trino itself sends them.
func plain(value any) any {
	switch v := value.(type) {
	case trino.Row:
		fields := make([]any, v.Len())
		for i := range fields {
			fields[i] = v.Value(i)
		}
		return plain(fields)
	case []any:
		for i := range v {
			v[i] = plain(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = plain(v[key])
		}
	}
	return value
}
