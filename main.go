// Command terraform-provider-rowcount is a Terraform and OpenTofu provider for data assertions.
package main

import (
	"log"

	"terraform-provider-rowcount/internal/provider"
)

// version is set by the build.
var version = "dev"

func main() {
	if err := provider.Serve(version); err != nil {
		log.Fatal(err)
	}
}
