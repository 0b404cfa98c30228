variable "url" {}

variable "ca_file" {}

variable "token_command" {
  type = list(string)
}

variable "bastion" {
  type = object({ host = string, port = number, user = string, key_file = string, host_key = string })
}
