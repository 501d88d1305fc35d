//go:build !amd64 || purego

package kernel

import "unsafe"

// AVX2 is not supported here, so these are never called.

func addStepAVX2(*XXH3, *Lines, *uint64, unsafe.Pointer, int, int) uint64 { return 0 }

func hasStepAVX2(*XXH3, *Lines, *uint64, unsafe.Pointer, int, int, *[StepKeys]bool) uint64 { return 0 }

func addKeyAVX2(*XXH3, *Lines, unsafe.Pointer, int) {}

func hasKeyAVX2(*XXH3, *Lines, unsafe.Pointer, int) bool { return false }
