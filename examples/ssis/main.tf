data "rowcount_check" "customers" {
  sql          = "select id, name, currency from customers order by id"
  include_rows = true

  split {
    name  = "INR"
    where = "currency = 'INR'"
  }
  split {
    name  = "USD"
    where = "currency = 'USD'"
  }
  split {
    name = "other" # the default output
  }
}

locals {
  customers = data.rowcount_check.customers
  csv       = { for name in ["INR", "USD"] : name => provider::rowcount::to_csv(local.customers.split_rows[name], local.customers.columns) }
}

# local_file does the same, with a second provider.
resource "terraform_data" "file" {
  for_each         = local.csv
  triggers_replace = each.value

  provisioner "local-exec" {
    command     = "printf %s \"$CSV\" > ${each.key}.csv"
    environment = { CSV = each.value }
  }
}

output "message" {
  value = "Exported ${local.customers.counts.INR} INR and ${local.customers.counts.USD} USD customers; left ${local.customers.counts.other} out."
}

# When the branches are the values of a column, there is no need to list them.
data "rowcount_check" "currencies" {
  table    = "customers"
  group_by = ["currency"]
}

output "by_currency" {
  value = { for group in data.rowcount_check.currencies.groups : group.key.currency => group.row_count }
}
