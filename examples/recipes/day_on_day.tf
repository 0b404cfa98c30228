variable "today" {
  default = "2024-03-01"
}

data "rowcount_check" "yesterday" {
  table     = "orders"
  where     = "placed = :day"
  variables = { day = formatdate("YYYY-MM-DD", timeadd("${var.today}T00:00:00Z", "-24h")) }
}

resource "rowcount_assertion" "today" {
  table     = "orders"
  where     = "placed = :day"
  variables = { day = var.today }

  # Yesterday's count is null if it could not be read and that failure is overridden.
  at_least = max(1, coalesce(data.rowcount_check.yesterday.row_count, 0) * 0.8)
}
