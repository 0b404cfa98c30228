resource "rowcount_assertion" "no_duplicates" {
  table = "customers"

  rule { unique = ["email"] }
}
