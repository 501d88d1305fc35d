package probe

import "math/bits"

// scatter sets dst[j] to the position of probe i of the j-th hash.
// The formulas are those of the textbook filter and of the other libraries.
func (l *Layout) scatter(dst, hashes []uint64, probe int) {
	i, width := uint64(probe), l.width
	m := modulus{l.m, l.reciprocal}
	switch l.kind {
	case Textbook:
		for j := range dst {
			dst[j] = m.of(hashes[j]&0xffffffff + i*(hashes[j]>>32))
		}
	case Guava:
		for j := range dst {
			dst[j] = m.of((hashes[2*j] + i*hashes[2*j+1]) &^ (1 << 63))
		}
	case GuavaLegacy, SparkV1:
		for j := range dst {
			h := hashes[width*j]
			dst[j] = m.of(unsigned(int64(int32(h) + int32(i+1)*int32(h>>32))))
		}
	case Spark:
		for j := range dst {
			a, b := int64(int32(hashes[j])), int64(hashes[j])>>32
			dst[j] = m.of(unsigned(a*(1<<31-1) + int64(i+1)*b))
		}
	case BitsAndBlooms:
		base, step := probe%2, 2+(probe+1)/2%2
		for j := range dst {
			dst[j] = m.of(hashes[4*j+base] + i*hashes[4*j+step])
		}
	}
}

// unsigned is how the Java libraries get rid of a sign: by flipping every bit.
func unsigned(x int64) uint64 { return uint64(x ^ x>>63) }

// modulus reduces by Barrett's method, whose quotient is short by one at most.
type modulus struct{ m, reciprocal uint64 }

func (m modulus) of(x uint64) uint64 {
	quotient, _ := bits.Mul64(x, m.reciprocal)
	r := x - quotient*m.m
	return min(r, r-m.m)
}
