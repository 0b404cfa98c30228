# The default database has a table tenants (name, url). The URLs hold passwords, so they must not reach state.
ephemeral "rowcount_check" "tenant_urls" {
  sql          = "select name, url from tenants"
  include_rows = true
  at_least     = 1
  on_unmet     = "fail"
}

provider "rowcount" {
  alias     = "tenants"
  databases = { for tenant in ephemeral.rowcount_check.tenant_urls.rows : tenant.name => { url = tenant.url } }
}

# for_each cannot take ephemeral values, and the names are no secret.
data "rowcount_check" "tenants" {
  sql          = "select name from tenants"
  include_rows = true
}

resource "rowcount_assertion" "tenant_has_plans" {
  for_each = toset(data.rowcount_check.tenants.rows[*].name)
  provider = rowcount.tenants
  database = each.key
  name     = "plans of ${each.key}"
  table    = "plans"
  at_least = 3
}

output "tenants" {
  value = { for name, assertion in rowcount_assertion.tenant_has_plans : name => assertion.row_count }
}
