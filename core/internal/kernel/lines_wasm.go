//go:build !purego

package kernel

// WebAssembly has no vectors in Go, but its assembly has real loops, which compiled Go has not.

// AddLines sets the bits of each hash.
func (Set) AddLines(l *Lines, hashes []uint64) { addLinesWasm(l, hashes) }

// HasLines reports in found whether all the bits of each hash are set.
func (Set) HasLines(l *Lines, hashes []uint64, found []bool) {
	hasLinesWasm(l, hashes, found[:len(hashes)])
}

// AddLine is AddLines for one hash of a whole filter.
func (Set) AddLine(l *Lines, hash uint64) { addLinesWasm(l, []uint64{hash}) }

// HasLine is HasLines for one hash of a whole filter.
func (Set) HasLine(l *Lines, hash uint64) bool {
	var found [1]bool
	hasLinesWasm(l, []uint64{hash}, found[:])
	return found[0]
}

//go:noescape
func addLinesWasm(l *Lines, hashes []uint64)

//go:noescape
func hasLinesWasm(l *Lines, hashes []uint64, found []bool)
