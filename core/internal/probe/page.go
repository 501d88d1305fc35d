package probe

const pageWords = PageBits / 64

// pageGroup returns probes 4j to 4j+3 of a hash, in the low 15 bits of each 16.
// Each group is mixed afresh, by SplitMix64's finaliser: with plain double hashing
// two keys would share all their probes far more often than a small rate allows.
func pageGroup(hi, lo uint64, j int) uint64 {
	x := lo + uint64(j+1)*(hi^0x9e3779b97f4a7c15|1)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// pageRound fills all four rows of r with group j of each hash's probes.
func (l *Layout) pageRound(r *round, hashes []uint64, j int) {
	for key := range min(len(hashes)/2, Chunk) {
		hi, lo := hashes[2*key], hashes[2*key+1]
		page, g := l.block(hi)*PageBits, pageGroup(hi, lo, j)
		r[0][key], r[1][key] = page+g%PageBits, page+g>>16%PageBits
		r[2][key], r[3][key] = page+g>>32%PageBits, page+g>>48%PageBits
	}
}
