package report

import (
	"bytes"
	"encoding/csv"
	"regexp"

	"terraform-provider-rowcount/internal/engine"
)

var (
	formula  = regexp.MustCompile(`^(\s*[=+\-@＝＋－＠]|[\t\r])`)
	negative = regexp.MustCompile(`^-\d+(\.\d+)?$`)
)

// CSV is RFC 4180 text with a header line.
func CSV(header []string, rows [][]engine.Value) string {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	// UseCRLF would also rewrite the line breaks inside values, so each line's end is mended here.
	write := func(record []string) {
		if len(record) == 1 && record[0] == "" {
			out.WriteString(`""`) // readers skip a blank line
		}
		_ = w.Write(record) // a buffer takes all
		w.Flush()
		out.Truncate(out.Len() - 1)
		out.WriteString("\r\n")
	}
	record := make([]string, len(header))
	for i, name := range header {
		record[i] = inert(name)
	}
	write(record)
	for _, row := range rows {
		for i, v := range row {
			record[i] = v.Text
			if v.Kind == engine.Text {
				record[i] = inert(v.Text)
			}
		}
		write(record)
	}
	return out.String()
}

// inert keeps a spreadsheet from running text as a formula.
func inert(text string) string {
	if formula.MatchString(text) && !negative.MatchString(text) {
		return "'" + text
	}
	return text
}
