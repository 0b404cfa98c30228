resource "rowcount_assertion" "every_day" {
  table    = "orders"
  group_by = ["placed"]
  at_least = 1

  expected_groups = [
    for days_ago in range(2) : formatdate("YYYY-MM-DD", timeadd("${var.today}T00:00:00Z", "-${24 * days_ago}h"))
  ]
}
