package tfmodel

import (
	"cmp"
	"time"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/engine"
)

// comparisonArguments say what a comparison compares, and how close the two sides must be.
var comparisonArguments = args[compare.Spec]{
	variablesArg(func(s *compare.Spec, v engine.Variables) { s.Variables = v }),
	singleBlock("source", "Where the data comes from.", sideArguments, func(b *reader, s *compare.Spec) { sideArguments.read(b, &s.Source) }),
	singleBlock("target", "Where its copy is.", sideArguments, func(b *reader, s *compare.Spec) { sideArguments.read(b, &s.Target) }),
	boolArg("all_tables", "Compare every table of the source schema, but no view or partition. Default false: only the tables in `table` blocks.",
		func(s *compare.Spec, v bool) { s.AllTables = v }),
	enumArg("compare", "`\"counts\"` (default) compares the number of rows. `\"contents\"` compares the rows themselves, value by value.",
		depths, func(s *compare.Spec, v compare.Depth) { s.Depth = v }),
	intArg("show_rows", "With `compare = \"contents\"`: show up to this many differing rows of each table in the message. "+
		"Default 0, because many people can read logs.", 0, func(s *compare.Spec, v int) { s.ShowRows = v }),
	enumArg("match_names", "How tables and columns are paired. `\"exact\"` (default) takes the same name, or else the one that differs only in "+
		"letter case. `\"loose\"` also ignores underscores, so that `InvoiceLine` is `invoice_line`.",
		[]string{"exact", "loose"}, func(s *compare.Spec, v string) { s.LooseNames = v == "loose" }),
	nonNegativeArg("tolerance", "The difference allowed for each table or group, in rows. With `compare = \"contents\"`, "+
		"it applies to the sum of missing, extra and changed rows. Default 0.",
		func(s *compare.Spec, v *decimal.Decimal) { s.Tolerance.Rows = v }),
	nonNegativeArg("tolerance_percent", "The difference allowed, in percent of the source's rows. If `tolerance` is set too, both must hold. Default 0.",
		func(s *compare.Spec, v *decimal.Decimal) { s.Tolerance.Percent = v }),
	intArg("max_rows", "More groups than this in a table are an error, never a shorter list. A comparison of contents may stop "+
		"once more rows than this differ in a table. Default 10000.",
		1, func(s *compare.Spec, v int) { s.MaxRows = v }),
	allowWarningsArg(func(s *compare.Spec, v bool) { s.AllowWarnings = v }),
	timeoutArg(func(s *compare.Spec, v time.Duration) { s.Timeout = v }),
	repeatedBlock("table", "A table to compare, or to treat differently under `all_tables`.", tableArguments, readTables),
}

var depths = []compare.Depth{compare.Counts, compare.Contents}

var sideArguments = args[compare.Side]{
	textArg("database", databaseDoc, func(s *compare.Side, v string) { s.Database = v }),
	textArg("schema", "The schema of the tables. Default: the session's.", func(s *compare.Side, v string) { s.Schema = v }),
	newArg("time_zone", stringAttribute("The zone that this side's timestamps without a zone are in, such as `\"Europe/Berlin\"` or `\"+05:30\"`. "+
		"It matters where they are compared with timestamps that have one. Default `\"UTC\"`."),
		(*reader).timeZone, func(s *compare.Side, v *time.Location) { s.Zone = v }),
}

const ownToleranceDoc = "As at the top, for this table. Setting either tolerance here replaces both there."

var tableArguments = args[compare.Table]{
	requiredTextArg("name", "The table on the source, and its key in `report`.", func(t *compare.Table, v string) { t.Name = v }),
	textArg("target_table", "The table on the target. Default: the same name. If it is missing, that is a mismatch.",
		func(t *compare.Table, v string) { t.TargetTable = v }),
	enumArg("validate", "`\"all\"` compares whole tables, `\"partial\"` the rows under `where`, and `\"none\"` skips the table. "+
		"Default: `\"partial\"` with a `where`, else `\"all\"`.",
		[]compare.Validation{compare.All, compare.Partial, compare.None}, func(t *compare.Table, v compare.Validation) { t.Validation = v }),
	textArg("where", "A SQL condition for both sides. On the target, this table's qualified source name becomes the target's. Default: none.",
		func(t *compare.Table, v string) { t.Where = v }),
	textArg("target_where", "Used on the target instead of `where`, as written. Default: none.", func(t *compare.Table, v string) { t.TargetWhere = v }),
	columnsArg("group_by", "Compare counts group by group. A group that is on one side only is a mismatch. Default: none.",
		func(t *compare.Table, v []string) { t.GroupBy = v }),
	enumArg("compare", "As at the top, for this table.", depths, func(t *compare.Table, v compare.Depth) { t.Depth = v }),
	columnsArg("key", "With `compare = \"contents\"`: the columns that identify a row, as the source names them. Default: the source's primary key. "+
		"With no key, or `[]`, a changed row counts as one missing and one extra.", func(t *compare.Table, v []string) { t.Key = append([]string{}, v...) }),
	columnsArg("ignore_columns", "With `compare = \"contents\"`: columns that are left out, as the source names them. Default: none.",
		func(t *compare.Table, v []string) { t.IgnoreColumns = v }),
	newArg("target_columns", stringMapAttribute("Maps columns of the source to their names on the target, where those differ. Default: none."),
		(*reader).nameMap, func(t *compare.Table, v map[string]string) { t.TargetColumns = v }),
	nonNegativeArg("tolerance", ownToleranceDoc, func(t *compare.Table, v *decimal.Decimal) { t.Tolerance.Rows = v }),
	nonNegativeArg("tolerance_percent", ownToleranceDoc, func(t *compare.Table, v *decimal.Decimal) { t.Tolerance.Percent = v }),
}

func decodeComparison(r *reader, c *Config) {
	s := &compare.Spec{}
	comparisonArguments.read(r, s)
	if r.known("all_tables", "table") && !s.AllTables && len(s.Tables) == 0 {
		r.fail("all_tables", "there is nothing to compare; set all_tables = true, or add a table block")
	}
	validateDepths(r, s)
	c.Comparison = s
	c.Databases = []DatabaseKey{
		{s.Source.Database, argument.Path{Block: "source", Name: "database"}},
		{s.Target.Database, argument.Path{Block: "target", Name: "database"}},
	}
	c.defaultOnUnmet(r, true)
	c.nameComparison()
}

func readTables(blocks []*reader, s *compare.Spec) {
	names := map[string]bool{}
	for _, b := range blocks {
		t := readTable(b)
		b.condition("where", s.Variables)
		b.condition("target_where", s.Variables)
		if b.given("name") && names[t.Name] {
			b.fail("name", "table %q is named twice", t.Name)
		}
		names[t.Name] = true
		s.Tables = append(s.Tables, t)
	}
}

func readTable(r *reader) compare.Table {
	t := compare.Table{Validation: compare.Partial}
	if r.absent("where") {
		t.Validation = compare.All
	}
	tableArguments.read(r, &t)
	switch {
	case t.Validation == compare.Partial && r.absent("where"):
		r.fail("validate", `validate = "partial" counts the rows under where, so it needs a where`)
	case r.given("target_where") && r.absent("where", "validate"):
		r.fail("target_where", `target_where takes the place of where on the target, so it needs a where; "1 = 1" counts the whole source`)
	}
	return t
}

// validateDepths refuses arguments of a table that do not apply to what is compared.
func validateDepths(r *reader, s *compare.Spec) {
	for i, b := range r.blocks("table") {
		t := s.Tables[i]
		if t.Validation == compare.None || !b.known("compare") || t.Depth == "" && !r.known("compare") {
			continue
		}
		switch contents := cmp.Or(t.Depth, s.Depth) == compare.Contents; {
		case contents && t.GroupBy != nil:
			b.fail("group_by", `group_by compares counts, so it cannot be used together with compare = "contents"; `+
				`remove it, or set compare = "counts" for this table`)
		case !contents && t.Key != nil:
			b.fail("key", `key applies only to compare = "contents"; set that, or only the counts are compared`)
		case !contents && t.IgnoreColumns != nil:
			b.fail("ignore_columns", `ignore_columns applies only to compare = "contents"; set that, or only the counts are compared`)
		}
	}
}
