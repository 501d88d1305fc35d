package kernel

import "syscall"

// adviseHugePages saves a large filter most of its TLB misses and page faults.
func adviseHugePages(words []uint64) {
	const hugePage = 2 << 20
	if len(words) >= 2*hugePage/8 {
		_ = syscall.Madvise(Bytes(words), syscall.MADV_HUGEPAGE) // only a hint
	}
}
