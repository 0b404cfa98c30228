package mysql

import (
	"context"
	"fmt"
	"time"
)

// kill ends an abandoned statement from a second connection. If it cannot, the session's time limit does.
func (c *conn) kill() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	killer, err := c.dial(ctx)
	if err != nil {
		return
	}
	defer killer.driver.Close()
	// Our number may be a stranger's: a load balancer may have led to another server, and a proxy such as ProxySQL
	// numbers sessions differently from the server behind it. So the server must show our statement under the
	// number that we were greeted with, and must agree with the greeting on the killer's number too.
	ours, err := killer.rows(ctx, fmt.Sprintf("SELECT 1 FROM information_schema.processlist WHERE id = %d AND info LIKE '%s%%' AND CONNECTION_ID() = %d LIMIT 1",
		c.greeting.id, c.tag, killer.greeting.id))
	if err == nil && len(ours) == 1 {
		_ = killer.exec(ctx, fmt.Sprint("KILL QUERY ", c.greeting.id))
	}
}
