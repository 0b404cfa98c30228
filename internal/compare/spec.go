// Package compare counts the same tables in two databases and says where they differ.
package compare

import (
	"time"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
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
	Tolerance      Tolerance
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
	Tolerance   Tolerance
}

// Tolerance is the difference allowed. Where both are set, both must hold.
type Tolerance struct{ Rows, Percent *decimal.Decimal }

func (t Tolerance) allows(source, target int64) bool {
	difference := decimal.NewFromInt(source - target).Abs()
	if t == (Tolerance{}) {
		return difference.IsZero()
	}
	return (t.Rows == nil || difference.LessThanOrEqual(*t.Rows)) &&
		(t.Percent == nil || difference.Shift(2).LessThanOrEqual(t.Percent.Mul(decimal.NewFromInt(source))))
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
