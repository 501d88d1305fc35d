package kernel

import (
	"math/bits"
	"testing"
)

func TestLineKernelsFindTheBlockInTheLargestFilters(t *testing.T) {
	eachSet(t, func(t *testing.T, s Set) {
		for _, total := range []uint64{1 << 32, 1<<32 - 1, 3<<30 + 12345} {
			for _, hash := range append(randomWords(total, 500), 0, 1<<64-1, 1<<32-1) {
				block, _ := bits.Mul64(hash, total)
				l := &Lines{Words: make([]uint64, LineWords), First: block, Total: total}
				found := []bool{false}
				s.AddLines(l, []uint64{hash})
				if s.HasLines(l, []uint64{hash}, found); !found[0] || l.Words[7] != 1<<LineBit(hash, 7) {
					t.Fatalf("hash %#x missed block %d of %d", hash, block, total)
				}
			}
		}
	})
}
