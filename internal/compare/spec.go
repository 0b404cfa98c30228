// Package compare says where the tables of two databases differ. It pairs the tables and their columns, and then
// compares the counts of each pair, or has package contents compare the rows.
package compare

import (
	"time"

	"terraform-provider-rowcount/internal/contents"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tolerance"
)

// Validation is how much of a table is compared.
type Validation string

// The values of validate.
const (
	All     Validation = "all"
	Partial Validation = "partial"
	None    Validation = "none"
)

// Depth is what is compared.
type Depth string

// The values of compare.
const (
	Counts   Depth = "counts"
	Contents Depth = "contents"
)

// Spec is one comparison. Arguments that are not set are zero.
type Spec struct {
	Name           string
	Source, Target Side
	AllTables      bool
	Tables         []Table
	Depth          Depth
	// LooseNames also ignores underscores when it pairs tables and columns.
	LooseNames    bool
	Tolerance     tolerance.Tolerance
	Variables     engine.Variables
	Timeout       time.Duration
	MaxRows       int
	ShowRows      int
	AllowWarnings bool
	// Tuning is contents.DefaultTuning if it is nil.
	Tuning *contents.Tuning
}

// Side is a database's key and a schema in it.
type Side struct {
	Database, Schema string
	// Zone is that of its timestamps that have none. Nil is UTC.
	Zone *time.Location
}

// Table is what the user wrote about one table.
type Table struct {
	Name        string
	TargetTable string
	Validation  Validation
	Where       string
	TargetWhere string
	GroupBy     []string
	// Depth is the Spec's if it is "".
	Depth Depth
	// Key is the source's primary key if it is nil, and no key if it is empty.
	Key           []string
	IgnoreColumns []string
	// TargetColumns maps the source's columns that have another name on the target.
	TargetColumns map[string]string
	Tolerance     tolerance.Tolerance
}

// Outcome is a comparison's verdict and, unless it could not run, its report.
type Outcome struct {
	gate.Verdict
	Report []Line
}

// Line is one table of the report. The counts are nil for a table that was skipped or is missing.
type Line struct {
	Table        string
	TargetTable  string
	Validation   Validation
	Source       *int64
	Target       *int64
	Synchronized bool
	// Differences is nil unless every row was compared.
	Differences *contents.Differences
	// Fetched is how many rows of both sides had to be fetched for that.
	Fetched int64

	// faults are why it is not synchronized, and remarks are anything else worth telling. Both reach state.
	faults, remarks []string
	// evidence may hold data.
	evidence string
	warnings []string
}
