package mysql

import (
	"database/sql/driver"
	"fmt"
	"math/big"
	"strings"
	"time"

	"terraform-provider-rowcount/internal/engine"
)

func types(name string) (engine.Column, func(driver.Value) engine.Value) {
	kind, fromBytes := engine.Text, func(b []byte) engine.Value { return engine.String(string(b)) }
	switch {
	case strings.HasSuffix(name, "INT"), name == "DECIMAL", name == "FLOAT", name == "DOUBLE", name == "YEAR":
		kind, fromBytes = engine.Number, func(b []byte) engine.Value { return engine.Numeric(string(b)) }
	case name == "BIT":
		kind, fromBytes = engine.Number, func(b []byte) engine.Value { return engine.Numeric(new(big.Int).SetBytes(b).String()) }
	case strings.HasSuffix(name, "BLOB"), strings.HasSuffix(name, "BINARY"), name == "GEOMETRY", name == "VECTOR":
		fromBytes = engine.Binary
	case name == "DATETIME", name == "TIMESTAMP":
		fromBytes = timestamp
	}
	return engine.Column{Kind: kind}, func(cell driver.Value) engine.Value {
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

// timestamp leaves a zero date as the server wrote it.
func timestamp(b []byte) engine.Value {
	t, err := time.Parse(time.DateTime, string(b))
	if err != nil {
		return engine.String(string(b))
	}
	return engine.String(t.Format(engine.TimestampLayout))
}
