// Package query asks a database about the rows of a table or of a user's query. Checks and comparisons both use it.
//
// A Relation is those rows, ready to be asked for aggregates, groups or the rows themselves. It never changes: a
// filter, or names that were looked up, make a new one. Ask starts with names as the user wrote them, which costs
// no look-up, and asks again with a resolved Relation if the server objects.
package query

import (
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/scan"
)

// Database is where checks and comparisons run.
type Database struct {
	*connect.DB
	scans *scan.Sharer
}

// NewDatabase wraps a pool.
func NewDatabase(db *connect.DB) *Database { return NewDatabaseWith(db, scan.DefaultBatching) }

// NewDatabaseWith also says how requests are gathered into shared scans.
func NewDatabaseWith(db *connect.DB, batching scan.Batching) *Database {
	return &Database{db, scan.New(scanner{db}, batching)}
}
