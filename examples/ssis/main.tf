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

# The local provider's local_file writes a file in one step. Without a second provider, the text has to pass
# through a command's environment, which takes only so much, so it is written in pieces of 30,000 characters.
locals {
  pieces = merge([
    for name, text in local.csv : {
      for i, chunk in chunklist(regexall("(?s).{1,1000}", text), 30) :
      format("%s.%05d.part", name, i) => { file = name, text = join("", chunk) }
    }
  ]...)
}

resource "terraform_data" "piece" {
  for_each         = local.pieces
  triggers_replace = sha256(local.csv[each.value.file])

  provisioner "local-exec" {
    command     = "printf %s \"$TEXT\" > ${each.key}"
    environment = { TEXT = each.value.text }
  }
}

resource "terraform_data" "file" {
  depends_on       = [terraform_data.piece]
  for_each         = local.csv
  triggers_replace = sha256(each.value)

  provisioner "local-exec" {
    command = "cat ${each.key}.*.part > ${each.key}.csv && rm ${each.key}.*.part"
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
