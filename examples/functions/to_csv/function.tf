data "rowcount_check" "plans" {
  sql          = "select name, seats from plans order by seats"
  include_rows = true
}

output "csv" {
  value = provider::rowcount::to_csv(data.rowcount_check.plans.rows, data.rowcount_check.plans.columns)
}
