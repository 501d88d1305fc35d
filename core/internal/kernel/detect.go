//go:build (amd64 || arm64) && !purego

package kernel

import "github.com/klauspost/cpuid/v2"

// Supported lists the sets this machine can run, slowest first.
func Supported() []Set {
	sets := []Set{Plain}
	if cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT) {
		sets = append(sets, AVX2)
		if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512BW, cpuid.AVX512DQ, cpuid.AVX512VL,
			cpuid.AVX512VBMI, cpuid.AVX512VBMI2, cpuid.AVX512VPOPCNTDQ) {
			sets = append(sets, AVX512)
		}
	}
	if cpuid.CPU.Supports(cpuid.ASIMD) {
		sets = append(sets, NEON)
	}
	return sets
}
