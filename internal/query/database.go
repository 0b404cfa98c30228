// Package query asks a database about the rows of a table or of a user's query.
package query

import (
	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/scan"
)

// Database is where checks and comparisons run.
type Database struct {
	*connect.DB
	Scans *scan.Sharer
}

// NewDatabase wraps a pool.
func NewDatabase(db *connect.DB) *Database { return &Database{db, scan.New(db)} }
