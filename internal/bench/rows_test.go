package bench

import (
	"fmt"
	"testing"

	"terraform-provider-rowcount/internal/testdb"
)

func BenchmarkRows(b *testing.B) {
	results := newTable(b, "plan", "net", "tuned peer, net")
	onEachServer(b, func(b *testing.B, db *testdb.DB) {
		createEvents(db, "wide", 10_000)
		ourRows := func(sql string) contender {
			return ours(b, db, db.Address, checks(1, fmt.Sprintf("sql = %q\n include_rows = true", sql), "c.rows[length(c.rows) - 1].id"))
		}
		peerRows := func(sql string) contender {
			query := fmt.Sprintf("data \"sql_query\" \"c\" {\n count = 1\n query = %q\n}\n", sql)
			return peer(b, db, db.Address, peerTuned, query+answering("[for c in data.sql_query.c : c.result[length(c.result) - 1].id]"))
		}
		measure := func(work, sql string) {
			t := medians(b, ourRows(sql), ourRows(sql+" limit 1"), peerRows(sql), peerRows(sql+" limit 1"))
			net, tuned := t[0].less(t[1]), t[2].less(t[3])
			requireSameAnswer(b, "10000", net, tuned)
			results.add(b, work, t[0].String(), net.String(), tuned.against(net))
		}
		measure("10,000 rows of 10 columns", "select * from wide order by id")
		// The peer gives decimals as text. We give numbers, which take Terraform much longer to write into a plan.
		measure("the same, with the decimal as text", "select id, kind, concat(amount, '') as amount, note, a, b, c, d, e, f from wide order by id")
	})
}
