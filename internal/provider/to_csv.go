package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rowcount/internal/tfmodel"
)

const toCSVName = "to_csv"

type toCSV struct{}

func (toCSV) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = toCSVName
}

func (toCSV) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Writes rows as CSV",
		MarkdownDescription: "Gives RFC 4180 text with a header line and CRLF line ends. Null is an empty field. Text that a spreadsheet " +
			"would run as a formula (it starts with `=`, `+`, `-`, `@`, a tab or a carriage return) gets a leading `'`; negative numbers do not.",
		Parameters: []function.Parameter{
			function.DynamicParameter{Name: "rows", MarkdownDescription: "A list of objects, such as a check's `rows`, which are null without `include_rows`."},
			function.ListParameter{Name: "columns", ElementType: types.StringType, MarkdownDescription: "The columns to write, in order."},
		},
		Return: function.StringReturn{},
	}
}

func (toCSV) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var rows types.Dynamic
	var columns types.List
	if resp.Error = req.Arguments.Get(ctx, &rows, &columns); resp.Error != nil {
		return
	}
	var text string
	rawRows, rowsErr := rows.ToTerraformValue(ctx)
	rawColumns, err := columns.ToTerraformValue(ctx)
	if err = errors.Join(rowsErr, err); err == nil {
		text, err = tfmodel.CSV(rawRows, rawColumns)
	}
	if err != nil {
		resp.Error = function.NewFuncError(err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, text)
}
