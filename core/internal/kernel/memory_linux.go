package kernel

import "syscall"

// AdviseHugePages saves a large filter most of its TLB misses and page faults.
func AdviseHugePages(words []uint64) {
	const hugePage = 2 << 20
	if len(words) >= hugePage/8 {
		_ = syscall.Madvise(Bytes(words), syscall.MADV_HUGEPAGE) // only a hint
	}
}
