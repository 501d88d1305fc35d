//go:build !js

// Package context would add 49 kB to the WebAssembly module, which needs no Source.

package keys

import "context"

// A Source delivers keys.
type Source interface {
	// Scan gives every key to one of the sinks, each on a goroutine of its own. It stops at
	// the first error, and when ctx ends. No sink is called after it returns.
	Scan(ctx context.Context, sinks []Sink) error
	// Repeatable reports whether another Scan would deliver the same keys.
	Repeatable() bool
}
