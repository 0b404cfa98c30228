# No operator: as in Hop, the condition is "greater than 0".
data "rowcount_check" "any_orders" {
  table = "orders"
}

# Custom SQL counts the rows that it returns. Values, lists and names are bound, never pasted in.
data "rowcount_check" "large" {
  sql          = "select id from :\"table\" where total > :total and status in (:statuses) order by id"
  variables    = { table = "orders", total = 15, statuses = ["paid", "open"] }
  include_rows = true
  at_least     = 10
  on_unmet     = "continue" # the rows are handed on all the same
  on_error     = "continue"
}

# A file with ${VAR} in it is a template. That pastes text in, so keep it for text that you wrote.
data "rowcount_check" "small" {
  sql          = templatefile("${path.module}/small_orders.sql", { TABLE = "orders" })
  include_rows = true
}

# A lone count(*) returns one row, so name its column to evaluate the number.
data "rowcount_check" "customers" {
  sql          = "select count(*) as n from customers"
  value_column = "n"
  equal_to     = 4
}

locals {
  large = data.rowcount_check.large
}

output "outcome" {
  value = local.large.error != null ? "error" : local.large.passed ? "met" : "unmet"
}

output "lines_read" {
  value = local.large.row_count
}

output "rows_added" {
  value = concat(local.large.rows, data.rowcount_check.small.rows)[*].id
}

output "rows_cleared" {
  value = data.rowcount_check.small.rows[*].id
}
