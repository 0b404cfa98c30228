variable "checks" {
  description = "Checks by name: arguments of rowcount_check, a list of rules, and a severity of error (default), warning or info."
  type        = any

  # Each of these mistakes would otherwise drop a test without a word.
  validation {
    condition     = length(var.checks) > 0
    error_message = "There are no checks."
  }
  validation {
    condition     = alltrue([for check in var.checks : alltrue([for value in values(check) : value != null])])
    error_message = "A check has a key with no value."
  }
  validation {
    condition     = length(setsubtract(flatten([for check in var.checks : keys(check)]), local.keys)) == 0
    error_message = "A check has a key that is not one of: ${join(", ", local.keys)}."
  }
  validation {
    condition = length(setsubtract(
      flatten([for check in var.checks : [for rule in lookup(check, "rules", []) : keys(rule)]]), local.rule_keys
    )) == 0
    error_message = "A rule has a key that is not one of: ${join(", ", local.rule_keys)}."
  }
}

locals {
  keys      = ["table", "sql", "where", "value_column", "equal_to", "at_least", "at_most", "rules", "severity", "message"]
  rule_keys = ["not_null", "unique", "one_of", "references", "holds", "max_age", "has_columns", "column", "name", "tolerance", "tolerance_percent", "on_unmet"]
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

  dynamic "rule" {
    for_each = lookup(each.value, "rules", [])
    content {
      not_null          = lookup(rule.value, "not_null", null)
      unique            = lookup(rule.value, "unique", null)
      one_of            = lookup(rule.value, "one_of", null)
      references        = lookup(rule.value, "references", null)
      holds             = lookup(rule.value, "holds", null)
      max_age           = lookup(rule.value, "max_age", null)
      has_columns       = lookup(rule.value, "has_columns", null)
      column            = lookup(rule.value, "column", null)
      name              = lookup(rule.value, "name", null)
      tolerance         = lookup(rule.value, "tolerance", null)
      tolerance_percent = lookup(rule.value, "tolerance_percent", null)
      on_unmet          = lookup(rule.value, "on_unmet", null)
    }
  }
}

output "unmet" {
  value = [for check in data.rowcount_check.this : check.summary if !check.passed]
}
