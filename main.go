// Command terraform-provider-rowcount is a Terraform and OpenTofu provider for data assertions.
package main

import (
	"flag"
	"fmt"
	"os"

	"terraform-provider-rowcount/internal/provider"
)

// version is set by the build.
var version = "dev"

func main() {
	debug := flag.Bool("debug", false, "keep running for a debugger, and print the TF_REATTACH_PROVIDERS that leads Terraform here")
	flag.Parse()
	if err := provider.Serve(version, *debug); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
