// Package compare says where the tables of two databases differ. It pairs the tables and their columns, and then
// compares the counts of each pair, or has package contents compare the rows.
package compare

import (
	"time"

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

// Spec is one comparison. Arguments that are not set are zero.
type Spec struct {
	Name           string
	Source, Target Side
	AllTables      bool
	Tables         []Table
	// LooseNames also ignores underscores when it pairs tables and columns.
	LooseNames    bool
	Tolerance     tolerance.Tolerance
	Variables     engine.Variables
	Timeout       time.Duration
	MaxRows       int
	AllowWarnings bool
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

	// faults are why it is not synchronized, and remarks are anything else worth telling. Both reach state.
	faults, remarks []string
	// evidence may hold data.
	evidence string
	warnings []string
}
