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

func types(typeName string) (engine.Column, func(driver.Value) engine.Value) {
	column := columnOf(typeName)
	fromBytes := func(b []byte) engine.Value { return engine.OfKind(column.Kind, string(b)) }
	switch {
	case typeName == "BIT":
		fromBytes = func(b []byte) engine.Value { return engine.Numeric(new(big.Int).SetBytes(b).String()) }
	case column.Kind == engine.Number:
		fromBytes = func(b []byte) engine.Value { return engine.Numeric(string(b)) }
	case column.Kind.IsPointInTime():
		fromBytes = func(b []byte) engine.Value { return engine.PointInTime(string(b)) }
	}
	return column, func(cell driver.Value) engine.Value {
		switch v := cell.(type) {
		case []byte:
			return fromBytes(v)
		case float32:
			return engine.Float(float64(v), 32)
		case float64:
			return engine.Float(v, 64)
		case int64:
			return engine.Int(v)
		default:
			return fromBytes(fmt.Append(nil, v))
		}
	}
}
