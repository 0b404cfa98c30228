// Package sqltext is the one SQL tokenizer. It finds variables, names and statement ends, and leaves
// strings and comments alone.
package sqltext

import (
	"maps"
	"slices"
	"strings"
)

// Syntax is how one engine writes strings, comments and names.
type Syntax struct {
	NameQuotes       string // the characters that open a quoted name; the first is the one we write
	StringQuotes     string
	Backslash        bool // escapes in every string
	EscapeStrings    bool // E'..\n'
	DollarQuotes     bool // $tag$..$tag$, and $1 as a parameter
	NestedComments   bool
	HashComments     bool // # comment
	SpacedDashes     bool // -- starts a comment only before white space
	ReturnEndsLine   bool // a lone CR ends a line comment
	CodeComments     bool // /*! code */
	Slices           bool // a[1:n]
	FoldsToLower     bool // an unquoted name is its lower case; elsewhere case is ignored
	Catalogs         bool // names have three parts, and a schema may have two
	Listings         []string
	ChangesSomething []string // prefixes of built-in functions that act even in a read-only transaction
}

// The engines' syntax with default settings.
var (
	Postgres = Syntax{
		NameQuotes: `"`, StringQuotes: `'`, EscapeStrings: true, DollarQuotes: true, NestedComments: true,
		ReturnEndsLine: true, Slices: true, FoldsToLower: true, Listings: []string{"show"},
		ChangesSomething: []string{
			"brin_desummarize_", "brin_summarize_", "dblink_exec", "gin_clean_pending_list", "lo_export",
			"pg_backup_start", "pg_backup_stop", "pg_cancel_backend", "pg_copy_logical_", "pg_copy_physical_",
			"pg_create_logical_", "pg_create_physical_", "pg_create_restore_point", "pg_drop_replication_slot",
			"pg_file_rename", "pg_file_unlink", "pg_file_write", "pg_logical_emit_message", "pg_logical_slot_get_",
			"pg_promote", "pg_reload_conf", "pg_replication_slot_advance", "pg_rotate_logfile", "pg_start_backup",
			"pg_stat_reset", "pg_stat_statements_reset", "pg_stop_backup", "pg_switch_wal", "pg_terminate_backend",
			"pg_wal_replay_",
		},
	}
	MySQL = Syntax{
		NameQuotes: "`", StringQuotes: `'"`, Backslash: true, HashComments: true, SpacedDashes: true,
		CodeComments: true, Listings: []string{"show", "describe", "desc"},
	}
	SQLite = Syntax{NameQuotes: "\"`[", StringQuotes: `'`, Listings: []string{"pragma"}}
	Trino  = Syntax{
		NameQuotes: `"`, StringQuotes: `'`, ReturnEndsLine: true, Catalogs: true,
		Listings: []string{"show", "describe", "desc"},
	}
)

// Candidates are the ways to read SQL whose engine is not known yet, session modes included.
var Candidates = func() []*Syntax {
	oldStrings, plainStrings, ansi := Postgres, MySQL, MySQL.WithANSIQuotes()
	oldStrings.Backslash, plainStrings.Backslash = true, false
	return []*Syntax{&Postgres, &MySQL, &SQLite, &Trino, &oldStrings, &plainStrings, &ansi}
}()

// WithANSIQuotes is MySQL's syntax when double quotes enclose names.
func (s Syntax) WithANSIQuotes() Syntax {
	s.NameQuotes, s.StringQuotes = s.NameQuotes+`"`, `'`
	return s
}

// Quote writes a name, given in parts, so that it can only be a name.
func (s *Syntax) Quote(parts ...string) string {
	q := s.NameQuotes[:1]
	quoted := make([]string, len(parts))
	for i, p := range parts {
		quoted[i] = q + strings.ReplaceAll(p, q, q+q) + q
	}
	return strings.Join(quoted, ".")
}

// Listed gives a map's keys for a message.
func Listed[V any](m map[string]V) string {
	if len(m) == 0 {
		return "there are none"
	}
	return strings.Join(slices.Sorted(maps.Keys(m)), ", ")
}
