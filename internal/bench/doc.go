// Package bench times whole runs of terraform plan. Each benchmark prints rows of a table in the manual.
package bench
