package tfmodel

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/require"
)

var unknown = tftypes.NewValue(tftypes.String, tftypes.UnknownValue)

// record is a configuration or state, written as the JSON of a state.
func record(t *testing.T, d *Definition, json string) Record {
	t.Helper()
	rec, err := d.ReadState([]byte(json))
	require.NoError(t, err)
	return rec
}

func assertion(t *testing.T, json string) *Config {
	t.Helper()
	return record(t, Check(Resource), json).Decode()
}
