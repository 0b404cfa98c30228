variable "shop_url" {
  description = "Such as postgres://ci@db.internal/shop"
}

variable "warehouse_url" {
  description = "Such as mysql://ci@dw.internal/dw"
}

variable "password" {
  sensitive = true
  ephemeral = true
}

provider "rowcount" {
  url      = var.shop_url
  password = var.password

  databases = {
    warehouse = { url = var.warehouse_url, password = var.password, timeout = "30m" }
  }
}

data "rowcount_check" "loaded" {
  database = "warehouse"
  table    = "orders"
  at_least = 1
}
