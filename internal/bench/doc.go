// Package bench times whole runs of the real CLI. Each benchmark ends by printing a table of the manual.
//
// A contender is one way to do a piece of work: this provider, the engine's own client, or the peer, which is the
// provider paultyng/sql. Contenders take turns, so that a change in the machine's load reaches them alike, and they
// must all give the same answer. A net time is a contender's time less its time for the smallest piece of work,
// which takes out starting the programs and logging in.
package bench
