package kernel

import (
	"encoding/binary"
	"math/bits"
)

// ParseDecimal is strconv.ParseUint in base 10, eight digits at a time and without allocating.
func ParseDecimal(digits []byte) (n uint64, ok bool) {
	head := len(digits) % 8
	for _, c := range digits[:head] {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	const each = 0x0101010101010101
	for rest := digits[head:]; len(rest) >= 8; rest = rest[8:] {
		// Neighbouring digits are joined into twos, fours and then all eight.
		v := binary.LittleEndian.Uint64(rest) ^ '0'*each
		notDigits := (v | (v + 6*each)) & (0xf0 * each)
		v = (v*10 + v>>8) & 0x00ff00ff00ff00ff
		v = (v*100 + v>>16) & 0x0000ffff0000ffff
		v = (v*10000 + v>>32) & 0xffffffff
		over, shifted := bits.Mul64(n, 1e8)
		sum, carry := bits.Add64(shifted, v, 0)
		if notDigits|over|carry != 0 {
			return 0, false
		}
		n = sum
	}
	return n, len(digits) > 0
}
