//go:build !wasm

package kernel

func allocate(n int) []uint64 { return make([]uint64, n) }
