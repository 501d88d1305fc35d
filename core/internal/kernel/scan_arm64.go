//go:build !purego

package kernel

func (s Set) match(dst []uint64, text []byte, a, b byte) {
	if s == NEON {
		matchNEON(dst, text, a, b)
	} else {
		matchPlain(dst, text, a, b)
	}
}

func (Set) marked(room *Offsets, words []uint64) int { return markedPlain(room, words) }

//go:noescape
func matchNEON(dst []uint64, text []byte, a, b byte)
