action "rowcount_assertion" "outbox_drained" {
  config {
    table    = "outbox"
    equal_to = 0

    wait {
      interval    = "1s"
      consecutive = 2
    }
  }
}

resource "terraform_data" "release" {
  input = "1.0.0"

  lifecycle {
    action_trigger {
      events  = [before_create, before_update]
      actions = [action.rowcount_assertion.outbox_drained]
    }
  }
}
