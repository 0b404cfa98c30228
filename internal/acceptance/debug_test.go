package acceptance

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
)

func TestTerraformAttachesToAProviderStartedWithDebug(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 3)
	provider := exec.CommandContext(t.Context(), clitest.Binary(t), "-debug")
	provider.Env = []string{"ROWCOUNT_URL=" + db.URL()}
	out, err := provider.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, provider.Start())

	// The project has no url of its own, so only the provider started here can count.
	p := gated(t, nil, "")
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if _, value, found := strings.Cut(lines.Text(), "TF_REATTACH_PROVIDERS="); found {
			p.Set("TF_REATTACH_PROVIDERS", strings.Trim(value, "'"))
			break
		}
	}
	p.Apply().OK()
	assert.Equal(t, "3", p.Attribute("rowcount_assertion.a.row_count"))
	require.NoError(t, provider.Process.Signal(os.Interrupt))
	require.NoError(t, provider.Wait())
}
