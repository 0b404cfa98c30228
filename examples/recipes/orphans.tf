resource "rowcount_assertion" "no_orphans" {
  table     = "orders"
  show_rows = 10

  rule {
    column     = "customer_id"
    references = "customers.id"
  }
}
