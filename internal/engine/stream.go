package engine

import (
	"database/sql/driver"
	"errors"
	"io"
)

// Types tells how to read a column whose type a database/sql driver names.
type Types func(typeName string) (Column, func(driver.Value) Value)

// Stream hands a database/sql driver's rows to a sink. The driver's own errors go through classify.
func Stream(rows driver.Rows, types Types, sink Sink, classify func(error) error) error {
	names := rows.Columns()
	columns := make([]Column, len(names))
	readers := make([]func(driver.Value) Value, len(names))
	for i, name := range names {
		columns[i], readers[i] = types(rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i))
		columns[i].Name = name
		if sized, ok := rows.(driver.RowsColumnTypeLength); ok && columns[i].Padded {
			width, _ := sized.ColumnTypeLength(i)
			columns[i].Width = int(width)
		}
	}
	wantValues := sink.Columns(columns)
	cells := make([]driver.Value, len(names))
	for {
		// Only the bare io.EOF is the end: a wrapped one is a connection that was cut.
		if err := rows.Next(cells); errors.Is(err, io.EOF) && errors.Unwrap(err) == nil {
			return nil
		} else if err != nil {
			return classify(err)
		}
		var row []Value
		if wantValues {
			row = make([]Value, len(cells))
			for i, cell := range cells {
				if cell != nil {
					row[i] = readers[i](cell)
				}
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
