data "rowcount_check" "customers" {
  table = "customers"
}

data "rowcount_check" "plans" {
  table        = "plans"
  include_rows = true
}

# Stands in for a Helm release or the like.
resource "terraform_data" "release" {
  depends_on = [rowcount_assertion.no_orphans]
  input      = "released to ${data.rowcount_check.customers.row_count} customers"
}

output "release" {
  value = terraform_data.release.output
}

output "seats" {
  value = { for plan in data.rowcount_check.plans.rows : plan.name => plan.seats }
}
