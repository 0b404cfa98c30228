resource "rowcount_assertion" "emails_known" {
  sql          = "select 100.0 * (count(*) - count(email)) / nullif(count(*), 0) as percent_null from customers"
  value_column = "percent_null"
  at_most      = 25
}
