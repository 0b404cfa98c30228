package provider

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

// Address is the provider's source address.
const Address = "terraform.local/local/rowcount"

// Serve answers Terraform until it is told to stop. With debug, it runs by itself until it is interrupted.
func Serve(version string, debug bool) error {
	// The live heap is tiny, so the collector would run every few calls. These pages are never touched, and
	// unlike a higher GOGC they cost nothing when a large result is in memory.
	ballast := make([]byte, 16<<20)
	defer runtime.KeepAlive(ballast)

	if err := setUpLogging(); err != nil {
		return err
	}
	var options []tf6server.ServeOpt
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	p := New(version)
	defer p.Close()
	go endQueriesOnSignals(p)
	return tf6server.Serve(Address, func() tfprotov6.ProviderServer { return newServer(p) }, options...)
}

// endQueriesOnSignals acts on signals to the whole process group. Terraform passes Ctrl-C on to its providers
// too, but not while an apply is still planning.
func endQueriesOnSignals(p *Provider) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	for received := range signals {
		// After Ctrl-C, Terraform collects the answers and then stops the provider itself.
		p.interrupt()
		if received == syscall.SIGTERM {
			p.Close()
			os.Exit(1)
		}
	}
}
