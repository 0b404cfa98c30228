// Package integration holds the tests that run checks and comparisons against real servers, without Terraform.
package integration
