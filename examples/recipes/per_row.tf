resource "rowcount_assertion" "plans" {
  sql          = "select name, seats from plans order by name"
  at_least     = 1
  include_rows = true
}

resource "terraform_data" "plan" {
  for_each = { for plan in rowcount_assertion.plans.rows : plan.name => plan }
  input    = each.value.seats
}
