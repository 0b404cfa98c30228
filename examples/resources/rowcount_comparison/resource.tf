variable "copy_url" {}

provider "rowcount" {
  databases = { new = { url = var.copy_url } }
}

resource "rowcount_comparison" "cutover" {
  target {
    database = "new"
  }
  all_tables = true
  compare    = "contents"
  show_rows  = 5
  recheck    = "on_change" # the two drift apart once traffic has moved

  table {
    name     = "outbox"
    validate = "none"
  }
  wait {
    timeout = "30m" # for replication to catch up
  }
}

resource "terraform_data" "dns" {
  depends_on = [rowcount_comparison.cutover]
  input      = "points to the new database"
}

output "orders_copied" {
  value = rowcount_comparison.cutover.report["orders"].target_count
}
