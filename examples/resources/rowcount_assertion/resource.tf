variable "release" {
  default = "1.0.0"
}

resource "rowcount_assertion" "plans_seeded" {
  table         = "plans"
  at_least      = 3
  error_message = "Run the seed job first."
  triggers      = { release = var.release }
}

resource "terraform_data" "shop" {
  depends_on = [rowcount_assertion.plans_seeded] # not created or updated while the assertion is unmet
  input      = var.release
}

output "plans" {
  value = rowcount_assertion.plans_seeded.summary
}
