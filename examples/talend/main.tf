resource "rowcount_assertion" "orders_arrived" {
  sql          = "select id from orders where status = 'open' order by id"
  at_least     = 2
  include_rows = true

  wait {
    interval     = "1s"
    max_attempts = 60
    then         = "exit"
  }
}

output "iterations" {
  value = length(rowcount_assertion.orders_arrived.polls)
}

output "orders" {
  value = rowcount_assertion.orders_arrived.rows[*].id
}
