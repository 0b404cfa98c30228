package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// The framework keeps its own conversions to the protocol private, so the server needs these.

func onWire(diags diag.Diagnostics) (out []*tfprotov6.Diagnostic) {
	for _, d := range diags {
		wire := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: d.Summary(), Detail: d.Detail()}
		if d.Severity() == diag.SeverityWarning {
			wire.Severity = tfprotov6.DiagnosticSeverityWarning
		}
		if placed, ok := d.(diag.DiagnosticWithPath); ok {
			wire.Attribute = tftypes.NewAttributePath()
			for _, step := range placed.Path().Steps() {
				if index, ok := step.(path.PathStepElementKeyInt); ok {
					wire.Attribute = wire.Attribute.WithElementKeyInt(int(index))
				} else {
					wire.Attribute = wire.Attribute.WithAttributeName(step.String())
				}
			}
		}
		out = append(out, wire)
	}
	return out
}
