provider "rowcount" {
  url = "sqlite:shop.db"
}

resource "rowcount_assertion" "rows" {
  sql          = "select id, status, total, null as blank from orders where id in (:ids) order by id"
  variables    = { ids = [1, 3, 4], note = "text", share = 0.1, flag = true, none = null }
  include_rows = true
  at_least     = 1
  triggers     = { release = "1" }

  split {
    name     = "paid"
    where    = "status = 'paid'"
    equal_to = 2
  }
  split {
    name = "rest"
  }
}

resource "rowcount_assertion" "groups" {
  table            = "orders"
  group_by         = ["status"]
  max_drop_percent = 12.5

  wait {
    interval = "1s"
  }
}

resource "rowcount_assertion" "value" {
  sql          = "select max(total) as most from orders"
  value_column = "most"
  less_than    = 100
  recheck      = "on_change"
}

resource "rowcount_assertion" "settled_error" {
  table    = "missing"
  on_error = "continue"
}

resource "rowcount_assertion" "guard" {
  when     = "destroy"
  table    = "outbox"
  equal_to = 0
}
