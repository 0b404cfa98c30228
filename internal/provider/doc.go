// Package provider is Terraform's side: it serves the protocol, runs gates and words the diagnostics.
//
// Each call has one implementation. The calls that Terraform makes for each data source, resource, ephemeral
// resource and function are answered by server from raw values, because the framework's walks over every
// attribute and cell cost more than the queries. The framework serves the schemas, the provider's settings and
// the action. So a validator, default or plan modifier in a schema would never run, and a test forbids them.
package provider
