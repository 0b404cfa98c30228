package postgres

import (
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/sqltext"
)

type language struct{ sqltext.Lexer }

func newLanguage(backslashEscapes bool) language {
	return language{sqltext.Lexer{
		NameQuotes: `"`, StringQuotes: `'`, Backslash: backslashEscapes, EscapeStrings: true, DollarQuotes: true,
		NestedComments: true, ReturnEndsLine: true, Slices: true,
	}}
}

func (language) Listings() []string { return []string{"show"} }

func (language) FoldsToLower() bool { return true }

func (language) HasSideEffects(function string) bool {
	return slices.ContainsFunc(sideEffectPrefixes, func(prefix string) bool { return strings.HasPrefix(function, prefix) })
}

// sideEffectPrefixes start the names of well-known functions that a read-only transaction does not stop.
var sideEffectPrefixes = []string{
	"brin_desummarize_", "brin_summarize_", "dblink_exec", "gin_clean_pending_list", "lo_export",
	"pg_backup_start", "pg_backup_stop", "pg_cancel_backend", "pg_copy_logical_", "pg_copy_physical_",
	"pg_create_logical_", "pg_create_physical_", "pg_create_restore_point", "pg_drop_replication_slot",
	"pg_file_rename", "pg_file_unlink", "pg_file_write", "pg_logical_emit_message", "pg_logical_slot_get_",
	"pg_promote", "pg_reload_conf", "pg_replication_slot_advance", "pg_rotate_logfile", "pg_start_backup",
	"pg_stat_reset", "pg_stat_statements_reset", "pg_stop_backup", "pg_switch_wal", "pg_terminate_backend",
	"pg_wal_replay_",
}
