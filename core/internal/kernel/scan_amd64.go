//go:build !purego

package kernel

func (s Set) scan(room *Marks, text []byte, delimiter, quote byte) int {
	switch s {
	case AVX512:
		return scanAVX512(room, text, delimiter, quote)
	case AVX2:
		return scanAVX2(room, text, delimiter, quote)
	default:
		return scanPlain(room, text, delimiter, quote)
	}
}

//go:noescape
func scanAVX2(room *Marks, text []byte, delimiter, quote byte) int

//go:noescape
func scanAVX512(room *Marks, text []byte, delimiter, quote byte) int
