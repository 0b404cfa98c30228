variable "checks_file" {
  default = "checks.yaml"
}

provider "rowcount" {
  report_dir = "reports"
}

module "checks" {
  source = "./checks"
  checks = yamldecode(file(var.checks_file))
}

output "unmet" {
  value = module.checks.unmet
}
