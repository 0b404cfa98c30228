resource "rowcount_assertion" "migrated" {
  sql          = "select max(version) as version from schema_migrations"
  value_column = "version"
  at_least     = 42

  wait {
    timeout = "5m" # for the migration job, even if the table is not there yet
  }
}
