resource "rowcount_assertion" "orders_steady" {
  table              = "orders"
  at_least           = 1
  max_drop_percent   = 10
  max_growth_percent = 200
}

output "baseline" {
  value = rowcount_assertion.orders_steady.baseline_count
}
