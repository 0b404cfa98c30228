resource "rowcount_assertion" "emails_known" {
  table = "customers"

  rule {
    not_null          = ["email"]
    tolerance_percent = 25
  }
}
