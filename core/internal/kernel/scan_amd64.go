//go:build !purego

package kernel

func (s Set) match(dst []uint64, text []byte, a, b byte) {
	switch s {
	case AVX512:
		matchAVX512(dst, text, a, b)
	case AVX2:
		matchAVX2(dst, text, a, b)
	default:
		matchPlain(dst, text, a, b)
	}
}

func (s Set) marked(room *Offsets, words []uint64) int {
	switch s {
	case AVX512:
		return markedAVX512(room, words)
	case AVX2:
		return markedAVX2(room, words)
	default:
		return markedPlain(room, words)
	}
}

//go:noescape
func matchAVX2(dst []uint64, text []byte, a, b byte)

//go:noescape
func matchAVX512(dst []uint64, text []byte, a, b byte)

//go:noescape
func markedAVX2(room *Offsets, words []uint64) int

//go:noescape
func markedAVX512(room *Offsets, words []uint64) int
