variable "copy_url" {}

provider "rowcount" {
  databases = { copy = { url = var.copy_url } }
}

data "rowcount_comparison" "replica" {
  target {
    database = "copy"
  }
  all_tables        = true
  tolerance_percent = 1
}

output "replica" {
  value = data.rowcount_comparison.replica.summary
}
