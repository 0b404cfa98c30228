variable "release" { default = "1.0.0" }

provider "rowcount" {
  url = "sqlite:shop.db"
}

resource "rowcount_assertion" "orders" {
  table     = "orders"
  triggers  = { release = var.release } # check again during the apply of each release
  show_rows = 5

  rule { not_null = ["status", "total"] }
  rule {
    column     = "customer_id"
    references = "customers.id"
  }
}
