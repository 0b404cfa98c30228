package trino

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"github.com/trinodb/trino-go-client/trino"

	"terraform-provider-rowcount/internal/engine"
)

// columnTypes has every type that is not read as text.
var columnTypes = map[string]engine.Column{
	"TINYINT":                  {Kind: engine.Number, Integer: true},
	"SMALLINT":                 {Kind: engine.Number, Integer: true},
	"INTEGER":                  {Kind: engine.Number, Integer: true},
	"BIGINT":                   {Kind: engine.Number, Integer: true},
	"DECIMAL":                  {Kind: engine.Number},
	"REAL":                     {Kind: engine.Number, FloatBits: 32},
	"DOUBLE":                   {Kind: engine.Number, FloatBits: 64},
	"BOOLEAN":                  {Kind: engine.Bool},
	"DATE":                     {Kind: engine.Date},
	"TIMESTAMP":                {Kind: engine.Timestamp},
	"TIMESTAMP WITH TIME ZONE": {Kind: engine.Instant},
	"TIME":                     {Kind: engine.Time},
	"VARBINARY":                {Kind: engine.Bytes},
	"JSON":                     {Kind: engine.JSON},
	"UUID":                     {Kind: engine.UUID},
	"CHAR":                     {Kind: engine.Text, Padded: true},
}

func columnOf(typeName string) engine.Column {
	c, known := columnTypes[typeName]
	if !known {
		c.Kind = engine.Text
	}
	c.Type = typeName
	return c
}

// timeOf undoes the library's parsing.
func timeOf(kind engine.Kind, t time.Time) engine.Value {
	const clock = "15:04:05.999999999"
	switch kind {
	case engine.Date:
		return engine.PointInTime(t.Format(time.DateOnly))
	case engine.Timestamp:
		return engine.PointInTime(t.Format(time.DateOnly + "T" + clock))
	case engine.Instant:
		return engine.PointInTime(t.UTC().Format(time.RFC3339Nano))
	case engine.Time:
		return engine.OfKind(kind, t.Format(clock))
	default:
		return engine.String(t.Format(clock + "-07:00"))
	}
}

func types(typeName string) (engine.Column, engine.Reader) {
	column := columnOf(typeName)
	return column, func(cell driver.Value, _ string) engine.Value {
		switch v := cell.(type) {
		case string:
			if column.Kind == engine.Number {
				return engine.Numeric(v)
			}
			return engine.OfKind(column.Kind, v)
		case int64:
			return engine.Int(v)
		case float64:
			return engine.Float(v, 64) // a REAL arrives as its shortest decimal
		case bool:
			return engine.Boolean(v)
		case []byte:
			return engine.Binary(v)
		case time.Time:
			return timeOf(column.Kind, v)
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
