package provider

import (
	"bytes"
	"log/slog"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
	"github.com/stretchr/testify/assert"
)

func TestAsksForLogs(t *testing.T) {
	for variable, want := range map[string]bool{
		"TF_LOG=debug": true, "TF_LOG_PROVIDER_ROWCOUNT=info": true,
		"TF_LOG=": false, "TF_LOG=OFF": false, "TF_LOG_PATH=log.txt": false, "HOME=/": false,
	} {
		assert.Equal(t, want, asksForLogs(variable), variable)
	}
}

func TestSlogReachesTerraformsLog(t *testing.T) {
	var written bytes.Buffer
	ctx := tflogtest.RootLogger(t.Context(), &written)
	slog.New(terraformLog{}).With("database", "shop").WithGroup("query").DebugContext(ctx, "ran", "rows", 3)
	assert.JSONEq(t, `{"@level":"debug","@message":"ran","@module":"provider","database":"shop","query.rows":"3"}`, written.String())
}
