data "rowcount_check" "fresh" {
  table      = "orders"
  where      = "placed >= :since"
  variables  = { since = formatdate("YYYY-MM-DD", timeadd(plantimestamp(), "-24h")) }
  at_least   = 1
  count_mode = "bounded" # one row is enough
  on_unmet   = "fail"
}
