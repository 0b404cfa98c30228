package postgres

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"sync"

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
		columns[i] = columnOf(f)
	}
	wantValues := sink.Columns(columns)
	row := make([]engine.Value, len(fields))
	var cells engine.Cells
	for reader.NextRow() {
		if wantValues {
			raw := reader.Values()
			for i, text := range cells.Strings(raw) {
				row[i] = engine.Value{}
				if raw[i] != nil {
					row[i] = valueOf(&columns[i], fields[i].Format, text)
				}
			}
		}
		if err := sink.Row(row); err != nil {
			return err
		}
	}
	return nil
}

// Types that need more than their kind.
const (
	textType  = "text"
	oidType   = "oid"
	moneyType = "money"
	moneyOID  = 790
)

// columnTypes has the types that we know. Any other is read as its own text.
var columnTypes = map[uint32]engine.Column{
	pgtype.Int2OID:        {Kind: engine.Number, Integer: true},
	pgtype.Int4OID:        {Kind: engine.Number, Integer: true},
	pgtype.Int8OID:        {Kind: engine.Number, Integer: true},
	pgtype.OIDOID:         {Kind: engine.Number, Type: oidType},
	pgtype.NumericOID:     {Kind: engine.Number},
	pgtype.Float4OID:      {Kind: engine.Number, FloatBits: 32},
	pgtype.Float8OID:      {Kind: engine.Number, FloatBits: 64},
	pgtype.BoolOID:        {Kind: engine.Bool},
	pgtype.DateOID:        {Kind: engine.Date},
	pgtype.TimestampOID:   {Kind: engine.Timestamp},
	pgtype.TimestamptzOID: {Kind: engine.Instant},
	pgtype.TimeOID:        {Kind: engine.Time},
	pgtype.ByteaOID:       {Kind: engine.Bytes},
	pgtype.JSONOID:        {Kind: engine.JSON},
	pgtype.JSONBOID:       {Kind: engine.JSON},
	pgtype.UUIDOID:        {Kind: engine.UUID},
	pgtype.BitOID:         {Kind: engine.Bits},
	pgtype.VarbitOID:      {Kind: engine.Bits},
	pgtype.TextOID:        {Kind: engine.Text, Type: textType},
	pgtype.VarcharOID:     {Kind: engine.Text, Type: textType},
	pgtype.BPCharOID:      {Kind: engine.Text, Type: textType, Padded: true},
	moneyOID:              {Kind: engine.Text, Type: moneyType},
}

func columnOf(f pgconn.FieldDescription) engine.Column {
	c, known := columnTypes[f.DataTypeOID]
	if !known {
		c = engine.Column{Kind: engine.Text, Styled: true}
	}
	c.Name = f.Name
	if c.Padded {
		const modifierHeader = 4
		c.Width = max(0, int(f.TypeModifier)-modifierHeader)
	}
	return c
}

func formatOf(oid uint32) int16 {
	if columnTypes[oid].Kind.IsPointInTime() {
		return pgtype.BinaryFormatCode
	}
	return pgtype.TextFormatCode
}

func valueOf(c *engine.Column, format int16, text string) engine.Value {
	switch c.Kind {
	case engine.Number:
		// Before version 12, the server writes more digits than the shortest that give the same float. A text with no
		// more digits than the type keeps is the shortest in any version.
		const digitsOfADouble = 15
		if c.FloatBits == 0 || c.FloatBits == 64 && len(text) <= digitsOfADouble && !strings.Contains(text, "e") {
			return engine.Numeric(text)
		}
		if f, err := strconv.ParseFloat(text, c.FloatBits); err == nil {
			return engine.Float(f, c.FloatBits)
		}
	case engine.Bool:
		return engine.Boolean(text == "t")
	case engine.Bytes:
		if b, err := hex.DecodeString(strings.TrimPrefix(text, `\x`)); err == nil {
			return engine.Binary(b)
		}
	case engine.Date, engine.Timestamp, engine.Instant:
		if format == pgtype.BinaryFormatCode {
			text = isoText(c.Kind, []byte(text))
		}
		return engine.PointInTime(text)
	default:
	}
	return engine.OfKind(c.Kind, text)
}

// isoText writes a date or timestamp that came in binary as a session in UTC with the ISO style would.
func isoText(kind engine.Kind, raw []byte) string {
	oid := map[engine.Kind]uint32{engine.Date: pgtype.DateOID, engine.Timestamp: pgtype.TimestampOID, engine.Instant: pgtype.TimestamptzOID}[kind]
	types := typeMaps.Get().(*pgtype.Map)
	defer typeMaps.Put(types)
	t, _ := types.TypeForOID(oid)
	decoded, err := t.Codec.DecodeValue(types, oid, pgtype.BinaryFormatCode, raw)
	if infinity, ok := decoded.(pgtype.InfinityModifier); ok {
		return infinity.String()
	}
	if err != nil {
		return string(raw)
	}
	text, err := types.Encode(oid, pgtype.TextFormatCode, decoded, nil)
	if err != nil {
		return string(raw)
	}
	return string(text)
}

// typeMaps holds pgx's codecs, which are slow to set up and not safe to share.
var typeMaps = sync.Pool{New: func() any { return pgtype.NewMap() }}
