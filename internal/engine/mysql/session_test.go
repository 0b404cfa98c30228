package mysql

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-provider-rowcount/internal/engine"
)

func TestEachReleaseGetsTheNamesThatItKnows(t *testing.T) {
	for version, want := range map[string][]string{
		"5.7.19-log":        {"tx_read_only", "max_execution_time"},
		"5.7.20":            {"transaction_read_only", "max_execution_time"},
		"9.6.0":             {"transaction_read_only", "max_execution_time", "information_schema_stats_expiry"},
		"10.11.6-MariaDB-0": {"tx_read_only", "max_statement_time", "max_error_count"},
		"11.4.2-MariaDB":    {"transaction_read_only", "max_statement_time", "max_error_count"},
	} {
		var names []string
		for _, s := range (&server{version: version}).settings("", time.Second) {
			names = append(names, s.Name)
		}
		assert.Subset(t, names, want, version)
	}
}

func TestTheSessionsCollation(t *testing.T) {
	for _, tc := range []struct{ inURL, ofDatabase, want string }{
		{"", "utf8mb4_unicode_ci", "'utf8mb4_unicode_ci'"},
		{"", "utf8mb4_bin", ""},
		{"", "latin1_swedish_ci", ""},
		{"utf8mb4_bin", "utf8mb4_unicode_ci", "'utf8mb4_bin'"},
	} {
		settings := (&server{collation: tc.ofDatabase}).settings(tc.inURL, time.Second)
		var got string
		if i := slices.IndexFunc(settings, func(s engine.Setting) bool { return s.Name == "collation_connection" }); i >= 0 {
			got = settings[i].Value
		}
		assert.Equal(t, tc.want, got, tc)
	}
}

func TestServersThatDoNotEnforceReadOnlyAreRefused(t *testing.T) {
	for _, version := range []string{"8.0.11-TiDB-v7.5.0", "8.0.30-Vitess", "8.0.23-PlanetScale"} {
		assert.ErrorContains(t, refuseWritable(version), "("+version+") is not supported")
	}
	assert.NoError(t, refuseWritable("8.0.33"))
}

func TestParseGreeting(t *testing.T) {
	assert.Equal(t, greeting{"9.6.0", 258}, parseGreeting([]byte("\x49\x00\x00\x00\x0a9.6.0\x00\x02\x01\x00\x00salt")))
	assert.Equal(t, greeting{}, parseGreeting(nil))
}
