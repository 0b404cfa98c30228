# Stands in for a Helm release or the like.
resource "terraform_data" "release" {
  depends_on = [rowcount_assertion.orders]
  input      = var.release
}

output "released" {
  value = terraform_data.release.output
}
