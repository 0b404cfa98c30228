check "outbox" {
  data "rowcount_check" "outbox" {
    table    = "outbox"
    at_most  = 1000
    on_unmet = "continue"
  }

  assert {
    condition     = data.rowcount_check.outbox.passed
    error_message = data.rowcount_check.outbox.summary
  }
}
