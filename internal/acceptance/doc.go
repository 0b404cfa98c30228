// Package acceptance holds the tests that run the built provider under the real CLI, on real servers.
package acceptance
