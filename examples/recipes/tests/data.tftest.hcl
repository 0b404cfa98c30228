run "data_is_sound" {
  assert {
    condition     = rowcount_assertion.no_orphans.passed
    error_message = rowcount_assertion.no_orphans.summary
  }
}
