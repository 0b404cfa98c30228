package acceptance

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const baselineCount = "rowcount_assertion.a.baseline_count"

func TestAnEditIsJudgedAgainstTheSavedBaseline(t *testing.T) {
	t.Parallel()
	for name, before := range map[string]string{"tightened": "max_drop_percent = 50", "added": ""} {
		t.Run(name, func(t *testing.T) {
			db := inSQLite(t)
			db.Fill("t", 1000)
			p := gated(t, db, before)
			p.Apply().OK()
			db.Fill("t", 600)
			regate(p, "max_drop_percent = 10").Plan().Changes().Says("baseline of 1000")
			p.Apply(second).Fails("baseline of 1000")
			p.Apply(second).Fails("baseline of 1000")
			assert.Equal(t, "1000", p.Attribute(baselineCount))
			assert.Equal(t, release(1), p.Attribute(deployed))

			p.Plan("-replace=rowcount_assertion.a", "-out=plan").Changes().Says("new level is accepted").Omits("stop here")
			p.Apply("plan").OK()
			assert.Equal(t, "600", p.Attribute(baselineCount))
		})
	}
}

func TestAPlanAndItsApplyShareABaseline(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1000)
	p := gated(t, db, "max_drop_percent = 10\n triggers = { release = var.release }")
	p.Apply().OK()
	db.Fill("t", 905)
	p.Plan(second, "-out=plan").Changes()
	db.Fill("t", 820)
	p.Apply("plan").Fails("baseline of 1000")
	p.Apply(second).Fails("baseline of 1000")
}

func TestABaselineThatARefreshSavedHoldsUnderRefreshFalse(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1000)
	p := gated(t, db, "max_drop_percent = 10\n triggers = { release = var.release }")
	p.Apply().OK()
	db.Fill("t", 1500)
	p.Apply().OK().Says("No changes")
	db.Fill("t", 950)
	p.Apply(second, "-refresh=false").Fails("baseline of 1500")
	p.Apply(second, "-refresh=false").Fails("baseline of 1500")
}

func TestANewLimitStartsFromTheLastSavedCount(t *testing.T) {
	db := inSQLite(t)
	db.Fill("t", 1000)
	p := gated(t, db, "")
	p.Apply().OK()
	db.Fill("t", 600)
	p.Apply().OK().Says("No changes")
	regate(p, "max_drop_percent = 10").Apply().OK().Omits("not met")
	assert.Equal(t, "600", p.Attribute(baselineCount))
}
