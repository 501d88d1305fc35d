package digest

import (
	"encoding/binary"
	"math/bits"
)

// sparkMurmur is MurmurHash3 x86-32 as Spark computes it: each byte after the last
// whole block is sign-extended and gets a round of its own. No library does that.
func sparkMurmur(key []byte, h uint32) uint32 {
	rest := key
	for ; len(rest) >= 4; rest = rest[4:] {
		h = murmurRound(h, binary.LittleEndian.Uint32(rest))
	}
	for _, b := range rest {
		h = murmurRound(h, uint32(int8(b)))
	}
	h ^= uint32(len(key))
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}

func murmurRound(h, block uint32) uint32 {
	h ^= bits.RotateLeft32(block*0xcc9e2d51, 15) * 0x1b873593
	return bits.RotateLeft32(h, 13)*5 + 0xe6546b64
}
