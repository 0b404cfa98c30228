variable "copy_url" {}

variable "source_schema" {
  default = "main" # SQLite's; "public" on PostgreSQL
}

provider "rowcount" {
  databases = { copy = { url = var.copy_url } }
}

resource "rowcount_comparison" "job" {
  source {
    schema = var.source_schema
  }
  target {
    database = "copy"
  }

  table {
    name     = "plans"
    validate = "ALL"
  }
  table {
    name         = "customers"
    target_table = "clients"
    validate     = "PARTIAL"
    # On the target, the qualified name becomes that of clients.
    where = "id in (select id from ${var.source_schema}.customers where currency = 'INR')"
  }
  table {
    name     = "outbox"
    validate = "NONE"
  }
}

output "report" {
  value = rowcount_comparison.job.report
}
