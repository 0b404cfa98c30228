package provider

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tfmodel"
)

func decoded(t *testing.T, json string) *tfmodel.Config {
	t.Helper()
	definition := tfmodel.Check(tfmodel.Resource)
	rec, err := definition.ReadState([]byte(json))
	require.NoError(t, err)
	return rec.Decode()
}

func TestEachGateHasATitleOfItsOwn(t *testing.T) {
	var given titles
	for _, tc := range [][2]string{
		{`{"table": "t", "at_least": 1}`, "t"},
		{`{"table": "t", "at_least": 2}`, "t (at least 2)"},
		{`{"table": "t", "at_least": 2, "timeout": "1s"}`, "t (at least 2) #2"},
		{`{"table": "t"}`, "t #2"},
		{`{"table": "t", "at_least": 1}`, "t"},
	} {
		assert.Equal(t, tc[1], given.nameOf(decoded(t, tc[0])))
	}
}

func TestPartsAreReportedByTheirOwnResponse(t *testing.T) {
	s, c := &session{}, decoded(t, `{"table": "t"}`)
	verdict := gate.Verdict{Passed: true, Parts: []gate.Part{
		{Name: "met", Passed: true, Response: gate.Warn},
		{Name: "warns", Summary: "2 bad rows", Response: gate.Warn},
		{Name: "silent", Response: gate.Continue},
	}}
	diags := s.report(t.Context(), c, outcome{Run: tfmodel.Run{Verdict: verdict}}, gate.Continue, phaseFinal)
	assert.Equal(t, diag.Diagnostics{diag.NewWarningDiagnostic("Rule not met: t: warns", "2 bad rows.")}, diags)

	verdict.Parts = append(verdict.Parts, gate.Part{Name: "fails"})
	var outcomes []string
	for _, tc := range s.testCases(c, verdict, gate.Continue) {
		outcomes = append(outcomes, fmt.Sprintf("%s failure=%t skipped=%t", tc.Part, tc.Failure != nil, tc.Skipped != nil))
	}
	assert.Equal(t, []string{
		" failure=false skipped=false", "met failure=false skipped=false", "warns failure=true skipped=false",
		"silent failure=false skipped=true", "fails failure=true skipped=false",
	}, outcomes)
}

func TestPrivateStateOfTheFirstReleaseOpensEmpty(t *testing.T) {
	private, err := readPrivate([]byte(`{"guarded":"InNob3AuZGIi","refresh":"IkFCQyI="}`))
	require.NoError(t, err)
	assert.Nil(t, private.bytes())
}
