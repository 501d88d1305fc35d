//go:build !(amd64 || arm64) || purego

package kernel

func (Set) match(dst []uint64, text []byte, a, b byte) { matchPlain(dst, text, a, b) }
func (Set) marked(room *Offsets, words []uint64) int   { return markedPlain(room, words) }
