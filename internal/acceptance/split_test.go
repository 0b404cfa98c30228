package acceptance

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-rowcount/internal/clitest"
)

func TestASplitOfTooManyBranchesIsRefused(t *testing.T) {
	t.Parallel()
	var branches strings.Builder
	for i := range 2001 {
		fmt.Fprintf(&branches, "split {\n name = %d\n where = \"id = %[1]d\"\n}\n", i)
	}
	regate(clitest.New(t, nil), branches.String()).Run("validate").Fails("at most 2000 branches, but this one has 2001; .*group_by")
}
