//go:build !purego

package kernel

// AddLines sets the bits of each hash.
func (s Set) AddLines(l *Lines, hashes []uint64) {
	switch s {
	case AVX512:
		addLinesAVX512(l, hashes)
	case AVX2:
		addLinesAVX2(l, hashes)
	default:
		addLinesPlain(l, hashes)
	}
}

// HasLines reports in found whether all the bits of each hash are set.
func (s Set) HasLines(l *Lines, hashes []uint64, found []bool) {
	found = found[:len(hashes)]
	switch s {
	case AVX512:
		hasLinesAVX512(l, hashes, found)
	case AVX2:
		hasLinesAVX2(l, hashes, found)
	default:
		hasLinesPlain(l, hashes, found)
	}
}

// AddLine is AddLines for one hash of a whole filter.
func (s Set) AddLine(l *Lines, hash uint64) {
	if s == Plain {
		addLinesPlain(l, []uint64{hash})
	} else {
		addLineAVX2(l, hash)
	}
}

// HasLine is HasLines for one hash of a whole filter.
func (s Set) HasLine(l *Lines, hash uint64) bool {
	if s == Plain {
		return hasLinePlain(l, hash)
	}
	return hasLineAVX2(l, hash)
}

//go:noescape
func addLineAVX2(l *Lines, h uint64)

//go:noescape
func hasLineAVX2(l *Lines, h uint64) bool

//go:noescape
func addLinesAVX2(l *Lines, hashes []uint64)

//go:noescape
func hasLinesAVX2(l *Lines, hashes []uint64, found []bool)

//go:noescape
func addLinesAVX512(l *Lines, hashes []uint64)

//go:noescape
func hasLinesAVX512(l *Lines, hashes []uint64, found []bool)
