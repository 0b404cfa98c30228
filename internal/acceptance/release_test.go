package acceptance

import (
	"archive/zip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/clitest"
	"terraform-provider-rowcount/internal/testdb"
)

// runsTheDemo does the main job with a provider that init must find in the project's home.
func runsTheDemo(t *testing.T, p *clitest.Project) {
	t.Helper()
	db := loadShop(t, testdb.Start(t, "sqlite").NewDB(t))
	require.NoError(t, os.Symlink(db.Name, p.Path("shop.db")))
	copyExample(t, p, "demo").Run("init").OK().Says(`Installed terraform.local/local/rowcount v\d+\.\d+\.\d+ `)
	db.Exec("insert into orders values (99, 42, 'open', 12, current_date)")
	p.Apply().Fails("Assertion not met")
	assert.Empty(t, p.Output("released"))
	db.Exec("insert into customers values (42, 'Hooli', 'USD', null)")
	p.Apply().OK()
	assert.Equal(t, `"1.0.0"`, p.Output("released"))
}

func TestMakeInstall(t *testing.T) {
	t.Parallel()
	p := clitest.Bare(t)
	install := exec.Command("make", "install", "PLUGINS="+p.Path(".terraform.d/plugins"))
	install.Dir = testdb.Root()
	out, err := install.CombinedOutput()
	require.NoError(t, err, string(out))
	runsTheDemo(t, p)
}

func TestTheREADMEShowsTheDemo(t *testing.T) {
	testdb.SkipIfShort(t)
	t.Parallel()
	demo := exec.Command("make", "demo")
	demo.Dir = testdb.Root()
	out, err := demo.CombinedOutput()
	require.NoError(t, err, string(out))
	assert.Contains(t, string(out), `released = "1.0.0"`)
	assert.Contains(t, words(string(out)), words(read(t, examplesDir, "comparing", "output.txt")))

	sources := map[string]string{
		"text": string(out),
		"hcl":  read(t, examplesDir, "demo", "main.tf") + read(t, examplesDir, "demo", "versions.tf"),
	}
	blocks := regexp.MustCompile("(?s)```(hcl|text)\n(.*?)```").FindAllStringSubmatch(read(t, testdb.Root(), "README.md"), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		assert.Contains(t, sources[block[1]], block[2])
	}
}

// ROWCOUNT_TEST_DIST names the output of make package. Without it, the test zips the provider the same way.
func TestAZipInAFilesystemMirror(t *testing.T) {
	t.Parallel()
	p, platform := clitest.Bare(t), runtime.GOOS+"_"+runtime.GOARCH
	mirror := filepath.Join(".terraform.d", "plugins", clitest.Source)
	if dist := os.Getenv("ROWCOUNT_TEST_DIST"); dist != "" {
		zips, _ := filepath.Glob(filepath.Join(dist, "*_"+platform+".zip"))
		require.Len(t, zips, 1)
		p.Write(filepath.Join(mirror, filepath.Base(zips[0])), read(t, zips[0]))
	} else {
		var content strings.Builder
		archive := zip.NewWriter(&content)
		require.NoError(t, archive.AddFS(os.DirFS(filepath.Join(clitest.Mirror(t), clitest.Source, clitest.Version, platform))))
		require.NoError(t, archive.Close())
		p.Write(filepath.Join(mirror, fmt.Sprintf("terraform-provider-rowcount_%s_%s.zip", clitest.Version, platform)), content.String())
	}
	runsTheDemo(t, p)
}

func TestReleasedStatesOpenWithNoChanges(t *testing.T) {
	db := loadShop(t, inSQLite(t))
	fixtures, _ := filepath.Glob("testdata/state/*")
	require.NotEmpty(t, fixtures)
	for _, fixture := range fixtures {
		p := clitest.New(t, nil)
		require.NoError(t, os.Symlink(db.Name, p.Path("shop.db")))
		p.Write("main.tf", read(t, fixture, "main.tf"))
		p.Write("terraform.tfstate", read(t, fixture, "state.json"))
		before := p.Attribute("rowcount_assertion.rows.rows") + p.Attribute("rowcount_comparison.tables.report")
		require.NotEmpty(t, before)
		p.Plan().OK().Omits("Warning: (Assertion|Comparison|Destroy)")
		p.Plan("-refresh=false").OK()
		p.Apply("-refresh=false").OK()
		p.Apply().OK()
		p.Plan().OK()
		after := p.Attribute("rowcount_assertion.rows.rows") + p.Attribute("rowcount_comparison.tables.report")
		assert.Equal(t, before, strings.ReplaceAll(after, noDifferenceCounts, ""))
	}
}
