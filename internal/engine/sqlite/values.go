package sqlite

import (
	"strings"

	"github.com/ncruces/go-sqlite3"

	"terraform-provider-rowcount/internal/engine"
)

func stream(statement *sqlite3.Stmt, sink engine.Sink) error {
	// The first step may prepare the statement again for a changed schema, so the columns are read after it.
	more := statement.Step()
	columns := make([]engine.Column, statement.ColumnCount())
	for i := range columns {
		declared := strings.ToUpper(statement.ColumnDeclType(i))
		columns[i] = engine.Column{Name: statement.ColumnName(i), Kind: declaredKind(declared), Loose: true, Integer: strings.Contains(declared, "INT")}
	}
	var row []engine.Value
	if sink.Columns(columns) {
		row = make([]engine.Value, len(columns))
	}
	for ; more; more = statement.Step() {
		if err := readRow(statement, row); err != nil {
			return err
		}
		if err := sink.Row(row); err != nil {
			return err
		}
	}
	if err := statement.Err(); err != nil {
		return describe(err)
	}
	return nil
}

func readRow(statement *sqlite3.Stmt, row []engine.Value) error {
	size := 0
	for i := range row {
		switch stored := statement.ColumnType(i); stored {
		case sqlite3.NULL:
			row[i] = engine.Value{}
		case sqlite3.INTEGER:
			row[i] = engine.Int(statement.ColumnInt64(i))
		case sqlite3.FLOAT:
			row[i] = engine.Float(statement.ColumnFloat(i), 64)
		case sqlite3.TEXT, sqlite3.BLOB:
			read, convert := statement.ColumnRawBlob, engine.Binary
			if stored == sqlite3.TEXT {
				read, convert = statement.ColumnRawText, func(b []byte) engine.Value { return engine.String(string(b)) }
			}
			raw := read(i)
			if err := statement.Err(); err != nil {
				return describe(err)
			}
			size += len(raw)
			if size > engine.MaxRowBytes {
				return engine.ErrRowTooLarge
			}
			row[i] = convert(raw)
		}
	}
	return nil
}

// declaredKinds maps a part of a type's name to a kind. The first that matches wins.
var declaredKinds = []struct {
	part string
	kind engine.Kind
}{
	{"DATETIME", engine.Timestamp}, {"TIMESTAMP", engine.Timestamp}, {"DATE", engine.Date}, {"TIME", engine.Time},
	{"BOOL", engine.Bool}, {"JSON", engine.JSON}, {"UUID", engine.UUID}, {"BLOB", engine.Bytes},
	{"INT", engine.Number}, {"REAL", engine.Number}, {"FLOAT", engine.Number}, {"DOUBLE", engine.Number}, {"NUM", engine.Number}, {"DEC", engine.Number},
}

// declaredKind says what a column is meant to hold. SQLite holds nobody to it, so values stay as they are stored.
func declaredKind(declared string) engine.Kind {
	if declared == "" {
		return engine.Null
	}
	for _, d := range declaredKinds {
		if strings.Contains(declared, d.part) {
			return d.kind
		}
	}
	return engine.Text
}
