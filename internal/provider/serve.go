package provider

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

// Address is the provider's source address.
const Address = "terraform.local/local/rowcount"

// Serve answers Terraform until it is told to stop.
func Serve(version string) error {
	// The live heap is tiny, so the collector would run every few calls. These pages are never touched, and
	// unlike a higher GOGC they cost nothing when a large result is in memory.
	ballast := make([]byte, 16<<20)
	defer runtime.KeepAlive(ballast)

	p := New(version)
	defer p.Close()
	server := providerserver.NewProtocol6(p)()
	if !slices.ContainsFunc(os.Environ(), asksForLogs) {
		// The SDK writes every trace line, and leaves it to Terraform to throw them away.
		for _, logger := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_PROVIDER_ROWCOUNT"} {
			if err := os.Setenv(logger, "off"); err != nil {
				return err
			}
		}
		server = shortcut{server.(framework), p}
	}
	return tf6server.Serve(Address, func() tfprotov6.ProviderServer { return server })
}

func asksForLogs(variable string) bool {
	name, value, _ := strings.Cut(variable, "=")
	return strings.HasPrefix(name, "TF_LOG") && !strings.HasPrefix(name, "TF_LOG_PATH") && value != "" && !strings.EqualFold(value, "off")
}
