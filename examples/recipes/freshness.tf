resource "rowcount_assertion" "fresh" {
  table = "orders"

  rule {
    column  = "placed"
    max_age = "48h" # placed is a date, which counts from its midnight
  }
}
