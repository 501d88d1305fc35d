//go:build !amd64 || purego

package kernel

import "unsafe"

// AVX512 is not supported here, so these are never called.

func hashKeysAVX512(*XXH3, *uint64, unsafe.Pointer, int, int) uint64 { return 0 }
func hashIntsAVX512(_ *XXH3, _, _ *uint64, _ int)                    {}
