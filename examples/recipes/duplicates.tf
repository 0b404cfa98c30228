resource "rowcount_assertion" "no_duplicates" {
  sql      = "select email from customers where email is not null group by email having count(*) > 1"
  equal_to = 0
}
