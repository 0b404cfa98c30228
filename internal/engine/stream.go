package engine

import (
	"database/sql/driver"
	"errors"
	"io"
)

// Types tells how to read a column whose type a database/sql driver names.
type Types func(typeName string) (Column, Reader)

// Reader reads a cell that is not NULL. If that is a []byte, it also comes as a string, which may be kept.
type Reader func(cell driver.Value, bytes string) Value

// Stream hands a database/sql driver's rows to a sink. The driver's own errors go through classify.
func Stream(rows driver.Rows, types Types, sink Sink, classify func(error) error) error {
	names := rows.Columns()
	columns := make([]Column, len(names))
	readers := make([]Reader, len(names))
	for i, name := range names {
		columns[i], readers[i] = types(rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i))
		columns[i].Name = name
		if sized, ok := rows.(driver.RowsColumnTypeLength); ok && columns[i].Padded {
			width, _ := sized.ColumnTypeLength(i)
			columns[i].Width = int(width)
		}
	}
	var row []Value
	if sink.Columns(columns) {
		row = make([]Value, len(names))
	}
	cells, raw := make([]driver.Value, len(names)), make([][]byte, len(row))
	var texts Cells
	for {
		err := rows.Next(cells)
		// Only the bare io.EOF is the end: a wrapped one is a connection that was cut.
		if errors.Is(err, io.EOF) && errors.Unwrap(err) == nil {
			return nil
		}
		if err != nil {
			return classify(err)
		}
		for i := range raw {
			raw[i], _ = cells[i].([]byte)
		}
		for i, text := range texts.Strings(raw) {
			row[i] = Value{}
			if cells[i] != nil {
				row[i] = readers[i](cells[i], text)
			}
		}
		if err := sink.Row(row); err != nil {
			return err
		}
	}
}

// Cells turns the bytes of each row into strings with one allocation, which counts over millions of rows.
type Cells struct {
	buffer  []byte
	strings []string
}

// Strings is good until the next call. The strings themselves may be kept.
func (c *Cells) Strings(row [][]byte) []string {
	c.buffer = c.buffer[:0]
	for _, cell := range row {
		c.buffer = append(c.buffer, cell...)
	}
	whole := string(c.buffer)
	c.strings = c.strings[:0]
	for _, cell := range row {
		c.strings = append(c.strings, whole[:len(cell)])
		whole = whole[len(cell):]
	}
	return c.strings
}

// Named numbers arguments as database/sql drivers take them.
func Named(args []Value, convert func(Value) any) []driver.NamedValue {
	named := make([]driver.NamedValue, len(args))
	for i, v := range args {
		named[i] = driver.NamedValue{Ordinal: i + 1, Value: convert(v)}
	}
	return named
}
