data "rowcount_check" "open_orders" {
  table     = "orders"
  where     = "status = :status"
  variables = { status = "open" }
  at_most   = 100
}

output "open_orders" {
  value = data.rowcount_check.open_orders.row_count
}
