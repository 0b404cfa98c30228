package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/tfmodel"
)

const toCSVName = "to_csv"

// toCSV gives the framework the function's definition. The server answers its calls.
type toCSV struct{ function.Function }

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

func (s server) CallFunction(_ context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	if req.Name != toCSVName || len(req.Arguments) != 2 {
		return nil, fmt.Errorf("there is no function %s with %d arguments", req.Name, len(req.Arguments))
	}
	rows, rowsErr := req.Arguments[0].Unmarshal(tftypes.DynamicPseudoType)
	columns, columnsErr := req.Arguments[1].Unmarshal(tftypes.List{ElementType: tftypes.String})
	if err := errors.Join(rowsErr, columnsErr); err != nil {
		return nil, err
	}
	text, err := tfmodel.CSV(rows, columns)
	if err != nil {
		return &tfprotov6.CallFunctionResponse{Error: &tfprotov6.FunctionError{Text: err.Error()}}, nil
	}
	result, err := tfprotov6.NewDynamicValue(tftypes.String, tftypes.NewValue(tftypes.String, text))
	if err != nil {
		return nil, err
	}
	return &tfprotov6.CallFunctionResponse{Result: &result}, nil
}
