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

// sideEffectPrefixes start the names of the functions in PostgreSQL and its contrib modules that change something
// which neither a read-only transaction stops nor a rollback undoes.
var sideEffectPrefixes = []string{
	// Other sessions, the server's state and its log
	"pg_cancel_backend", "pg_log_backend_memory_contexts", "pg_promote", "pg_reload_conf", "pg_rotate_logfile", "pg_terminate_backend",
	// Backups and the write-ahead log
	"pg_backup_start", "pg_backup_stop", "pg_create_restore_point", "pg_log_standby_snapshot", "pg_start_backup", "pg_stop_backup",
	"pg_switch_wal", "pg_wal_replay_",
	// Replication
	"pg_copy_logical_", "pg_copy_physical_", "pg_create_logical_", "pg_create_physical_", "pg_drop_replication_slot",
	"pg_logical_emit_message", "pg_logical_slot_get_", "pg_replication_origin_advance", "pg_replication_origin_create",
	"pg_replication_origin_drop", "pg_replication_origin_session_reset", "pg_replication_origin_session_setup",
	"pg_replication_origin_xact_", "pg_replication_slot_advance", "pg_sync_replication_slots",
	// Statistics
	"pg_clear_attribute_stats", "pg_clear_relation_stats", "pg_restore_attribute_stats", "pg_restore_relation_stats", "pg_stat_reset",
	"pg_stat_statements_reset",
	// Tables, indexes and the buffer cache
	"autoprewarm_", "brin_desummarize_", "brin_summarize_", "gin_clean_pending_list", "heap_force_", "pg_buffercache_evict",
	"pg_buffercache_mark_dirty", "pg_prewarm", "pg_truncate_visibility_map",
	// Files
	"lo_export", "pg_file_rename", "pg_file_sync", "pg_file_unlink", "pg_file_write",
	// Statements on another connection, which is not read-only
	"dblink_exec", "dblink_send_query",
}
