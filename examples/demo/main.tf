provider "rowcount" {
  url = "sqlite:shop.db"
}

resource "rowcount_assertion" "no_orphans" {
  name      = "orphans"
  sql       = "select id, customer_id from orders where customer_id not in (select id from customers)"
  equal_to  = 0
  show_rows = 5
}
