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
		columns[i] = engine.Column{Name: statement.ColumnName(i), Kind: declaredKind(statement.ColumnDeclType(i))}
	}
	wantValues := sink.Columns(columns)
	for ; more; more = statement.Step() {
		var row []engine.Value
		if wantValues {
			var err error
			if row, err = readRow(statement, len(columns)); err != nil {
				return err
			}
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

func readRow(statement *sqlite3.Stmt, width int) ([]engine.Value, error) {
	row, size := make([]engine.Value, width), 0
	for i := range row {
		switch stored := statement.ColumnType(i); stored {
		case sqlite3.NULL:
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
				return nil, describe(err)
			}
			if size += len(raw); size > engine.MaxRowBytes {
				return nil, engine.ErrRowTooLarge
			}
			row[i] = convert(raw)
		}
	}
	return row, nil
}

// declaredKind types a column that has no value to go by.
func declaredKind(declared string) engine.Kind {
	for _, part := range []string{"INT", "REAL", "FLOAT", "DOUBLE", "NUM", "DEC", "BOOL"} {
		if strings.Contains(strings.ToUpper(declared), part) {
			return engine.Number
		}
	}
	return engine.Text
}
