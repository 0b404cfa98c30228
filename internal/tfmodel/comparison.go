package tfmodel

import (
	"cmp"
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/compare"
	"terraform-provider-rowcount/internal/query"
)

// Comparison defines a comparison as a data source or a resource.
func Comparison(form Form) *Definition {
	side := func(doc string) schema.Block {
		return schema.SingleNestedBlock{MarkdownDescription: doc, Attributes: Attributes{
			"database": checkArguments["database"],
			"schema":   text("Default: the session's schema."),
		}}
	}
	blocks := Blocks{"source": side("Where the data comes from."), "target": side("Where its copy is."), "table": tableBlock}
	return define(form, "Comparison", decodeComparison, blocks, comparisonAttributes)
}

var (
	lineType = objectOf(map[string]attr.Type{
		"target_table": types.StringType, "validation": types.StringType,
		"source_count": types.NumberType, "target_count": types.NumberType, "synchronized": types.BoolType,
	})
	rawLine = rawType(lineType)

	comparisonAttributes = Attributes{
		"all_tables":        flag("Compare every table of the source schema, but no view or partition. Default false: only those in `table` blocks."),
		"tolerance":         number("The difference allowed for each table or group, in rows. Default 0."),
		"tolerance_percent": number("The same in percent of the source. If both are set, both must hold. Default 0."),
		"report": schema.MapAttribute{Computed: true, ElementType: lineType,
			MarkdownDescription: "Each table's outcome. The counts and `synchronized` are null for a skipped table; `target_count` is null for a missing one."},
	}
	tableBlock = schema.ListNestedBlock{
		MarkdownDescription: "A table to compare, or to treat differently under `all_tables`.",
		NestedObject: schema.NestedBlockObject{Attributes: Attributes{
			"name":         requiredText("The table on the source, and its key in `report`."),
			"target_table": text("The table on the target. Default: the same name. A missing one is a mismatch."),
			"validate": text("`\"all\"` counts whole tables, `\"partial\"` the rows under `where`, and `\"none\"` skips the table. " +
				"Default: `\"partial\"` with a `where`, else `\"all\"`."),
			"where":             text("A condition for both sides. On the target, this table's qualified source name becomes the target's. Default: none."),
			"target_where":      text("Used on the target instead of `where`, as written. Default: none."),
			"group_by":          texts("Compare group by group. A group on one side only is a mismatch. Default: none."),
			"tolerance":         number("As at the top. Setting either here replaces both there."),
			"tolerance_percent": number("As at the top. Setting either here replaces both there."),
		}},
	}
)

func decodeComparison(r *reader, g *Gate) {
	s := &compare.Spec{
		Source: r.side("source", g), Target: r.side("target", g),
		AllTables: r.flag("all_tables"), Tolerance: r.tolerance(),
		Variables: r.variables(), Timeout: r.duration("timeout", 0), MaxRows: r.whole("max_rows", 1, 0),
		AllowWarnings: r.flag("allow_warnings"),
	}
	names := map[string]bool{}
	for _, b := range r.blocks("table") {
		t := b.table()
		b.condition("where", s.Variables)
		b.condition("target_where", s.Variables)
		if b.given("name") && names[t.Name] {
			b.fail("name", "table %q is named twice", t.Name)
		}
		names[t.Name], s.Tables = true, append(s.Tables, t)
	}
	if r.known("all_tables", "table") && !s.AllTables && len(s.Tables) == 0 {
		r.fail("all_tables", "there is nothing to compare; set all_tables = true, or add a table block")
	}
	g.readOnUnmet(r, true)
	g.Name = cmp.Or(g.Name, sideName(s.Source, "source")+" against "+sideName(s.Target, "target"))
	s.Name = g.Name
	g.Run = func(ctx context.Context, databases []*query.Database, _ *decimal.Decimal) Result {
		o := s.Run(ctx, databases[0], databases[1])
		return Result{Verdict: o.Verdict, measured: func() Object { return Object{"report": encodeReport(o.Report)} }}
	}
}

func (r *reader) side(name string, g *Gate) (side compare.Side) {
	if b := r.block(name); b != nil {
		side = compare.Side{Database: b.text("database"), Schema: b.text("schema")}
	}
	g.Databases = append(g.Databases, DatabaseKey{side.Database, argument.Path{Block: name, Name: "database"}})
	return side
}

func sideName(side compare.Side, fallback string) string {
	return cmp.Or(strings.Trim(side.Database+"."+side.Schema, "."), fallback)
}

func (r *reader) tolerance() compare.Tolerance {
	return compare.Tolerance{Rows: r.amount("tolerance"), Percent: r.amount("tolerance_percent")}
}

func (r *reader) table() compare.Table {
	t := compare.Table{
		Name: r.text("name"), TargetTable: r.text("target_table"), Where: r.text("where"), TargetWhere: r.text("target_where"),
		GroupBy: r.groupBy(), Tolerance: r.tolerance(), Validation: compare.All,
	}
	if !r.absent("where") {
		t.Validation = compare.Partial
	}
	t.Validation = word(r, "validate", t.Validation, compare.All, compare.Partial, compare.None)
	switch {
	case t.Validation == compare.Partial && r.absent("where"):
		r.fail("validate", `validate = "partial" counts the rows under where, so it needs a where`)
	case r.given("target_where") && r.absent("where", "validate"):
		r.fail("target_where", `target_where takes the place of where on the target, so it needs a where; "1 = 1" counts the whole source`)
	}
	return t
}

func encodeReport(report []compare.Line) tftypes.Value {
	lines := make(Object, len(report))
	for _, l := range report {
		synchronized := tftypes.NewValue(tftypes.Bool, nil)
		if l.Validation != compare.None {
			synchronized = boolean(l.Synchronized)
		}
		lines[normal(l.Table)] = tftypes.NewValue(rawLine, Object{
			"target_table": str(l.TargetTable), "validation": str(string(l.Validation)),
			"source_count": count(l.Source), "target_count": count(l.Target), "synchronized": synchronized,
		})
	}
	return mapOf(rawLine, lines)
}
