package postgres

import (
	"encoding/hex"
	"fmt"
	"math"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"terraform-provider-rowcount/internal/engine"
)

// parameters types each value as PostgreSQL types the same literal. Text stays untyped, to suit dates and UUIDs.
func parameters(values []engine.Value) (args [][]byte, types []uint32) {
	for _, v := range values {
		var oid uint32
		n, whole := v.Int64()
		switch {
		case v.Kind == engine.Bool:
			oid = pgtype.BoolOID
		case whole && n >= math.MinInt32 && n <= math.MaxInt32:
			oid = pgtype.Int4OID
		case whole:
			oid = pgtype.Int8OID
		case v.Kind == engine.Number:
			oid = pgtype.NumericOID
		}
		args, types = append(args, []byte(v.Text)), append(types, oid)
	}
	return args, types
}

// stream returns only the sink's errors; the batch reports the server's.
func stream(reader *pgconn.ResultReader, sink engine.Sink) error {
	fields := reader.FieldDescriptions()
	columns := make([]engine.Column, len(fields))
	for i, f := range fields {
		columns[i] = engine.Column{Name: f.Name, Kind: kindOf(f.DataTypeOID), Padded: f.DataTypeOID == pgtype.BPCharOID}
	}
	wantValues := sink.Columns(columns)
	for reader.NextRow() {
		var row []engine.Value
		if wantValues {
			row = make([]engine.Value, len(fields))
			for i, raw := range reader.Values() {
				if raw != nil {
					row[i] = value(fields[i], raw)
				}
			}
		}
		if err := sink.Row(row); err != nil {
			return err
		}
	}
	return nil
}

func kindOf(oid uint32) engine.Kind {
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID, pgtype.NumericOID, pgtype.Float4OID, pgtype.Float8OID:
		return engine.Number
	case pgtype.BoolOID:
		return engine.Bool
	default:
		return engine.Text
	}
}

func isTime(oid uint32) bool {
	return oid == pgtype.DateOID || oid == pgtype.TimestampOID || oid == pgtype.TimestamptzOID
}

func formatOf(oid uint32) int16 {
	if isTime(oid) {
		return pgtype.BinaryFormatCode
	}
	return pgtype.TextFormatCode
}

func value(f pgconn.FieldDescription, raw []byte) engine.Value {
	switch oid := f.DataTypeOID; {
	case kindOf(oid) == engine.Number:
		return engine.Numeric(string(raw))
	case oid == pgtype.BoolOID:
		return engine.Boolean(raw[0] == 't')
	case oid == pgtype.ByteaOID:
		if b, err := hex.AppendDecode(nil, raw[min(2, len(raw)):]); err == nil {
			return engine.Binary(b)
		}
	case isTime(oid):
		return moment(f, raw)
	}
	return engine.String(string(raw))
}

// moment gives years that RFC 3339 cannot write, and infinity, as the server wrote them.
func moment(f pgconn.FieldDescription, raw []byte) engine.Value {
	var t pgtype.Timestamptz
	var err error
	layout := engine.TimestampLayout
	switch f.DataTypeOID {
	case pgtype.DateOID:
		var d pgtype.Date
		err = pgtype.DateCodec{}.PlanScan(nil, f.DataTypeOID, f.Format, &d).Scan(raw, &d)
		t, layout = pgtype.Timestamptz(d), engine.DateLayout
	case pgtype.TimestampOID:
		var ts pgtype.Timestamp
		err = (&pgtype.TimestampCodec{}).PlanScan(nil, f.DataTypeOID, f.Format, &ts).Scan(raw, &ts)
		t = pgtype.Timestamptz(ts)
	default:
		err = (&pgtype.TimestamptzCodec{}).PlanScan(nil, f.DataTypeOID, f.Format, &t).Scan(raw, &t)
		layout += "Z"
	}
	year := t.Time.UTC().Year()
	switch {
	case err == nil && t.InfinityModifier != pgtype.Finite:
		return engine.String(fmt.Sprint(t.InfinityModifier))
	case err != nil || (f.Format == pgtype.TextFormatCode && (year < 1 || year > 9999)):
		return engine.String(string(raw))
	}
	return engine.String(t.Time.UTC().Format(layout))
}
