variable "checks" {
  description = "Checks by name: the arguments of rowcount_check, and a severity of error (default), warning or info."
  type        = any

  validation {
    # A misspelt limit would otherwise be dropped without a word.
    condition     = length(setsubtract(flatten([for check in var.checks : keys(check)]), local.keys)) == 0
    error_message = "A check has a key that is not one of: ${join(", ", local.keys)}."
  }
}

locals {
  keys      = ["table", "sql", "where", "value_column", "equal_to", "at_least", "at_most", "severity", "message"]
  responses = { error = "fail", warning = "warn", info = "continue" }
}

data "rowcount_check" "this" {
  for_each      = var.checks
  name          = each.key
  table         = lookup(each.value, "table", null)
  sql           = lookup(each.value, "sql", null)
  where         = lookup(each.value, "where", null)
  value_column  = lookup(each.value, "value_column", null)
  equal_to      = lookup(each.value, "equal_to", null)
  at_least      = lookup(each.value, "at_least", null)
  at_most       = lookup(each.value, "at_most", null)
  error_message = lookup(each.value, "message", null)
  on_unmet      = local.responses[lookup(each.value, "severity", "error")]
}

output "unmet" {
  value = [for check in data.rowcount_check.this : check.summary if !check.passed]
}
