//go:build !(amd64 || wasm) || purego

package kernel

// AddLines sets the bits of each hash.
func (Set) AddLines(l *Lines, hashes []uint64) { addLinesPlain(l, hashes) }

// HasLines reports in found whether all the bits of each hash are set.
func (Set) HasLines(l *Lines, hashes []uint64, found []bool) { hasLinesPlain(l, hashes, found) }

// AddLine is AddLines for one hash of a whole filter.
func (Set) AddLine(l *Lines, hash uint64) { addLinesPlain(l, []uint64{hash}) }

// HasLine is HasLines for one hash of a whole filter.
func (Set) HasLine(l *Lines, hash uint64) bool { return hasLinePlain(l, hash) }
