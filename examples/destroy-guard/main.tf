variable "url" {}

# Stands in for a database instance.
resource "terraform_data" "database" {
  input            = var.url
  triggers_replace = var.url
}

provider "rowcount" {
  url = terraform_data.database.output
}

resource "rowcount_assertion" "outbox_drained" {
  when     = "destroy"
  table    = "outbox"
  equal_to = 0
  triggers = { database = terraform_data.database.id } # guards a replacement too
}
