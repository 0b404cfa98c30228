provider "rowcount" {
  url = "sqlite:shop.db"
}

resource "rowcount_comparison" "tables" {
  source {
    schema = "main"
  }
  target {}
  variables = { most = 4 }
  tolerance = 1

  table {
    name         = "orders"
    target_table = "customers"
    where        = "id <= :most"
    group_by     = ["id"]
  }
  table {
    name     = "outbox"
    validate = "none"
  }
}
