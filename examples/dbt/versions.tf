terraform {
  required_providers {
    rowcount = { source = "terraform.local/local/rowcount" }
  }
}
