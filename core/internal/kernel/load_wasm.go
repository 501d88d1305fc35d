//go:build !purego

package kernel

import "unsafe"

// For WebAssembly, the compiler makes eight loads of binary.LittleEndian.Uint64.
// Its memory is little-endian and needs no alignment, so one will do.

func load64(p unsafe.Pointer) uint64 { return *(*uint64)(p) }
func load32(p unsafe.Pointer) uint64 { return uint64(*(*uint32)(p)) }
