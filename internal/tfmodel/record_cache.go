package tfmodel

import "sync"

// recordCache holds the records that were last on the wire, by their encoding. Terraform sends the same
// configuration to validate and to plan, and the same state to refresh and to plan, one call soon after the other.
type recordCache struct {
	mu      sync.Mutex
	records map[string]Record
	bytes   int
}

// recordCacheBytes holds the records of about a hundred small checks, or one large record. More would only give
// the garbage collector work.
const recordCacheBytes = 128 << 10

func (c *recordCache) get(encoding []byte) (Record, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	rec, found := c.records[string(encoding)]
	return rec, found
}

// put takes a record that has its wire. A cache that is full starts afresh.
func (c *recordCache) put(rec Record) {
	encoding := rec.wire.MsgPack
	if len(encoding) == 0 {
		return // the protocol also allows JSON
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.records == nil || c.bytes+len(encoding) > recordCacheBytes {
		c.records, c.bytes = map[string]Record{}, 0
	}
	c.records[string(encoding)] = rec
	c.bytes += len(encoding)
}
