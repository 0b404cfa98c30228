// Package compare counts the same tables in two databases and says where they differ.
package compare

import (
	"time"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tolerance"
)

// Validation is how much of a table is counted.
type Validation string

// The values of validate.
const (
	All     Validation = "all"
	Partial Validation = "partial"
	None    Validation = "none"
)

// Spec is one comparison.
type Spec struct {
	Name           string
	Source, Target Side
	AllTables      bool
	Tables         []Table
	Tolerance      tolerance.Tolerance
	Variables      engine.Variables
	Timeout        time.Duration
	MaxRows        int
	AllowWarnings  bool
}

// Side is a database's key and a schema in it.
type Side struct{ Database, Schema string }

// Table is what the user wrote about one table.
type Table struct {
	Name        string
	TargetTable string
	Validation  Validation
	Where       string
	TargetWhere string
	GroupBy     []string
	Tolerance   tolerance.Tolerance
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
	note         string
}
