//go:build !(amd64 || arm64) || purego

package kernel

// PrefetchLines does nothing: Go has no prefetch instruction.
func PrefetchLines(*Lines, []uint64) {}

// PrefetchKeys does nothing either.
func PrefetchKeys[K Key]([]K) {}
