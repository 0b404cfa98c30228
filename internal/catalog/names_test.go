package catalog

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/engine/trino"
)

func TestFind(t *testing.T) {
	names := newNames("column", engine.MissingColumn, []string{"id", "Name", "name", "größe", " padded", "twin", "twin", "invoice_line"})
	for written, want := range map[string]int{"id": 0, " ID ": 0, `"Name"`: 1, "[name]": 2, "GRÖßE": 3, " padded": 4} {
		found, err := names.Find(written)
		require.NoError(t, err, written)
		assert.Equal(t, want, found, written)
	}
	for written, want := range map[string]string{
		"NAME":        `column "NAME" is ambiguous; write one of "Name", "name" exactly`,
		"twin":        `two columns are named "twin"`,
		"InvoiceLine": `does not exist; the nearest names are "invoice_line"`,
	} {
		_, err := names.Find(written)
		require.ErrorContains(t, err, want)
		assert.Equal(t, written == "InvoiceLine", engine.FaultOf(err) == engine.MissingColumn)
	}
	assert.Equal(t, []int{7}, names.Loose("InvoiceLine"))
}

func TestReadings(t *testing.T) {
	dialect := trino.Driver{}.Languages()[0].(engine.Dialect)
	for name, want := range map[Name][][]string{
		{Table: "orders"}:                    {{"orders"}},
		{Table: `sales."a.b"`}:               {{"sales", "a.b"}, {`sales."a.b"`}},
		{Table: "a.b.c.d"}:                   {{"a.b.c.d"}},
		{Schema: "hive.web", Table: " a.b "}: {{"hive", "web", " a.b "}, {"hive", "web", "a.b"}},
	} {
		assert.Equal(t, want, name.Readings(dialect), name)
	}
}
