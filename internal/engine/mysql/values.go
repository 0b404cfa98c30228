package mysql

import (
	"database/sql/driver"
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"terraform-provider-rowcount/internal/engine"
)

var binaryTypes = regexp.MustCompile(`(BLOB|BINARY|VECTOR|GEOMETRY|POINT|LINESTRING|POLYGON|COLLECTION)$`)

// columnOf takes a type's name in upper case, as the driver or the catalog gives it.
func columnOf(typeName string) engine.Column {
	c := engine.Column{Kind: engine.Text, Type: typeName}
	switch {
	case binaryTypes.MatchString(typeName):
		c.Kind = engine.Bytes
	case strings.HasSuffix(typeName, "INT"), typeName == "DECIMAL", typeName == "YEAR", typeName == "BIT":
		c.Kind = engine.Number
	case typeName == "FLOAT":
		c.Kind, c.FloatBits = engine.Number, 32
	case typeName == "DOUBLE":
		c.Kind, c.FloatBits = engine.Number, 64
	case typeName == "DATE":
		c.Kind = engine.Date
	case typeName == "DATETIME", typeName == "TIMESTAMP": // a TIMESTAMP arrives in the session's zone, without it
		c.Kind = engine.Timestamp
	case typeName == "TIME":
		c.Kind = engine.Time
	case typeName == "JSON":
		c.Kind = engine.JSON
	}
	return c
}

func types(typeName string) (engine.Column, engine.Reader) {
	column := columnOf(typeName)
	fromBytes := func(s string) engine.Value { return engine.OfKind(column.Kind, s) }
	switch {
	case typeName == "BIT":
		fromBytes = func(s string) engine.Value { return engine.Numeric(new(big.Int).SetBytes([]byte(s)).String()) }
	case column.Kind == engine.Number:
		fromBytes = engine.Numeric
	case column.Kind.IsPointInTime():
		fromBytes = engine.PointInTime
	}
	return column, func(cell driver.Value, bytes string) engine.Value {
		switch v := cell.(type) {
		case []byte:
			return fromBytes(bytes)
		case float32:
			return engine.Float(float64(v), 32)
		case float64:
			return engine.Float(v, 64)
		case int64:
			return engine.Int(v)
		default:
			return fromBytes(fmt.Sprint(v))
		}
	}
}
