//go:build !purego

package kernel

func (s Set) decodeHex(dst, text []byte) bool {
	// The vector loop takes 16 digits at a time, and overlaps the last run with the one before.
	if s == Plain || len(text) < 16 {
		return decodeHexPlain(dst, text)
	}
	return decodeHexAVX2(&dst[0], &text[0], len(dst))
}

//go:noescape
func decodeHexAVX2(dst, text *byte, n int) bool
