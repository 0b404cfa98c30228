package mysql

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform-provider-rowcount/internal/engine"
)

// server is what a database's first connection learns for all of them.
type server struct {
	version   string
	sqlMode   string
	collation string // of the database

	maxErrorCount, maxSortLength, sortBufferSize int64
}

func askServer(ctx context.Context, w *wire) (*server, error) {
	// The LIMIT overrides a sql_select_limit of 0.
	rows, err := w.rows(ctx, "SELECT @@version, @@sql_mode, @@collation_database, @@max_error_count, @@max_sort_length, @@sort_buffer_size LIMIT 1")
	if err != nil {
		return nil, fmt.Errorf("the server (%s) did not give its settings: %w", w.greeting.version, err)
	}
	if len(rows) != 1 {
		return nil, fmt.Errorf("the server (%s) did not give its settings", w.greeting.version)
	}
	row := rows[0]
	s := &server{version: row[0].Text, sqlMode: row[1].Text, collation: row[2].Text}
	s.maxErrorCount, _ = row[3].Int64()
	s.maxSortLength, _ = row[4].Int64()
	s.sortBufferSize, _ = row[5].Int64()
	return s, nil
}

// refuseWritable refuses the relatives of MySQL that may accept a read-only session without enforcing it.
func refuseWritable(version string) error {
	for _, name := range []string{"TiDB", "Vitess", "PlanetScale"} {
		if strings.Contains(strings.ToLower(version), strings.ToLower(name)) {
			return engine.Errorf(engine.Failed, "the server (%s) is not supported: %s does not enforce read-only sessions, "+
				"which are needed to keep checks from writing", version, name)
		}
	}
	return nil
}

func (s *server) isMariaDB() bool { return strings.Contains(s.version, "MariaDB") }

// ownFunctions are harmless on this server. On its relative, the same name could be a stored function.
func (s *server) ownFunctions() []string {
	if s.isMariaDB() {
		return []string{"rownum"}
	}
	return nil
}

func (s *server) atLeast(release ...int) bool {
	var numbers [3]int
	_, _ = fmt.Sscanf(s.version, "%d.%d.%d", &numbers[0], &numbers[1], &numbers[2]) // a part that is missing stays 0
	return slices.Compare(numbers[:], release) >= 0
}

const (
	// listedWarnings is how many warnings of a statement the server is asked to keep.
	listedWarnings = 10_000
	// mySQLListedWarnings is MySQL's default. Only an administrator may change it, even for a session.
	mySQLListedWarnings = 1024

	// A sort takes values for equal if their first max_sort_length bytes are, and some groups are made by sorting.
	// MariaDB's covers a whole TEXT. MySQL pads each key to this length, which at 64 KiB made a sort 100 times slower.
	mariaDBSortLength, mySQLSortLength = 64 << 10, 8 << 10
	// sortBufferSize holds the 15 rows that a sort needs at least, each with 16 keys of that length.
	sortBufferSize = 16 << 20
)

// settings override the server's defaults that would let a check write, or give a stale or wrong result.
// The collation is the URL's, or "".
func (s *server) settings(collation string, timeLimit time.Duration) []engine.Setting {
	// For the session, because START TRANSACTION READ ONLY lets DROP and TRUNCATE through.
	readOnly := "tx_read_only"
	if s.isMariaDB() && s.atLeast(11, 1) || !s.isMariaDB() && s.atLeast(5, 7, 20) {
		readOnly = "transaction_read_only"
	}
	// A cast to text takes the session's collation, and can be compared only with columns of the same. The
	// database's is the likeliest, unless it would make comparisons stricter than in the engine's own client.
	if collation == "" && strings.HasPrefix(s.collation, "utf8mb4_") && strings.HasSuffix(s.collation, "_ci") {
		collation = s.collation
	}
	// The mode that the dialect was made for, plus one that only adds a warning.
	sqlMode := strings.TrimPrefix(s.sqlMode+",ERROR_FOR_DIVISION_BY_ZERO", ",")
	sortLength := int64(mySQLSortLength)
	if s.isMariaDB() {
		sortLength = mariaDBSortLength
	}
	const forText = "read and compare text correctly"
	settings := []engine.Setting{
		{Name: readOnly, Value: "1", NeededTo: "keep checks from writing"},
		{Name: "autocommit", Value: "1", NeededTo: "see current rows"},
		{Name: "sql_select_limit", Value: allRows, NeededTo: "get whole results"},
		{Name: "sql_mode", Value: "'" + sqlMode + "'", NeededTo: "notice a division by zero"},
		{Name: "sql_notes", Value: "1", NeededTo: "notice converted values"},
		{Name: "max_sort_length", Value: strconv.FormatInt(max(s.maxSortLength, sortLength), 10), NeededTo: "tell long values apart"},
		{Name: "sort_buffer_size", Value: strconv.FormatInt(max(s.sortBufferSize, sortBufferSize), 10)},
		{Name: "character_set_client", Value: "'utf8mb4'", NeededTo: forText},
		{Name: "character_set_results", Value: "'utf8mb4'", NeededTo: forText},
		{Name: "character_set_connection", Value: "'utf8mb4'", NeededTo: forText},
		s.timeLimit(timeLimit),
	}
	if collation != "" {
		settings = append(settings, engine.Setting{Name: "collation_connection", Value: "'" + collation + "'", NeededTo: forText})
	}
	if s.isMariaDB() || s.maxErrorCount < mySQLListedWarnings {
		settings = append(settings, longerWarningList)
	}
	if !s.isMariaDB() && s.atLeast(8) {
		settings = append(settings, engine.Setting{Name: "information_schema_stats_expiry", Value: "0"}) // or estimates are a day old
	}
	return settings
}

var longerWarningList = engine.Setting{Name: "max_error_count", Value: strconv.Itoa(listedWarnings)}

func (s *server) timeLimit(limit time.Duration) engine.Setting {
	if s.isMariaDB() {
		return engine.Setting{Name: "max_statement_time", Value: fmt.Sprintf("%.3f", limit.Seconds())}
	}
	return engine.Setting{Name: "max_execution_time", Value: strconv.FormatInt(min(limit.Milliseconds(), 1<<32-1), 10)}
}

// set makes all the settings in one round trip.
func (w *wire) set(ctx context.Context, settings ...engine.Setting) error {
	if len(settings) == 0 {
		return nil
	}
	assignments := make([]string, len(settings))
	for i, s := range settings {
		assignments[i] = s.Name + " = " + s.Value
	}
	return w.exec(ctx, "SET SESSION "+strings.Join(assignments, ", "))
}
