resource "rowcount_assertion" "no_orphans" {
  sql       = "select o.id from orders o left join customers c on c.id = o.customer_id where c.id is null"
  equal_to  = 0
  show_rows = 10
}
