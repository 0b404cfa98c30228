package provider

import (
	"errors"
	"maps"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/tfmodel"
)

// object fills in the attributes that are not given with null.
func object(t tftypes.Type, given tfmodel.Object) tftypes.Value {
	values := tfmodel.Object{}
	for name, attributeType := range t.(tftypes.Object).AttributeTypes {
		values[name] = tftypes.NewValue(attributeType, nil)
	}
	maps.Copy(values, given)
	return tftypes.NewValue(t, values)
}

func TestALocationNeedsOnlyTheSettingsThatSayWhere(t *testing.T) {
	settingsType := tfmodel.ProviderSchema().Type().TerraformType(t.Context())
	sshType := settingsType.(tftypes.Object).AttributeTypes["ssh"]
	text := func(s string) tftypes.Value { return tftypes.NewValue(tftypes.String, s) }
	unknown := tftypes.NewValue(tftypes.String, tftypes.UnknownValue)
	url := text("postgres://app@db:5432/shop?search_path=sales")
	const direct, tunnelled = "postgres://db:5432/shop with search_path sales", "postgres://db:5432/shop through jump:22 with search_path sales"
	for name, tc := range map[string]struct {
		settings tfmodel.Object
		want     string // "" for unknown
	}{
		"all known":   {tfmodel.Object{"url": url}, direct},
		"password":    {tfmodel.Object{"url": url, "password": unknown}, direct},
		"certificate": {tfmodel.Object{"url": url, "ca_pem": unknown, "client_key_pem": unknown}, direct},
		"SSH key":     {tfmodel.Object{"url": url, "ssh": object(sshType, tfmodel.Object{"host": text("jump"), "private_key": unknown})}, tunnelled},
		"SSH host":    {tfmodel.Object{"url": url, "ssh": object(sshType, tfmodel.Object{"host": unknown})}, ""},
		"all of SSH":  {tfmodel.Object{"url": url, "ssh": tftypes.NewValue(sshType, tftypes.UnknownValue)}, ""},
		"URL":         {tfmodel.Object{"url": unknown}, ""},
	} {
		s, err := newSession(tfmodel.DecodeProvider(object(settingsType, tc.settings)), "test")
		require.NoError(t, err)
		where, err := s.locate("")
		assert.Equal(t, tc.want, where.String(), name)
		assert.Equal(t, tc.want == "", errors.Is(err, errUnknownDatabase), name)
		s.close()
	}
}
