provider "rowcount" {
  url              = var.url           # the host as the bastion sees it
  ca_pem           = file(var.ca_file) # the text, not a path
  password_command = var.token_command # such as ["aws", "rds", "generate-db-auth-token", ...]

  ssh = {
    host        = var.bastion.host
    port        = var.bastion.port
    user        = var.bastion.user
    private_key = file(var.bastion.key_file)
    host_key    = var.bastion.host_key # "ssh-ed25519 AAAA..."
  }
}

resource "rowcount_assertion" "orders" {
  table = "orders"
}
