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

// addPages ignores hashes whose page is outside w.
func (l *Layout) addPages(w Window, hashes []uint64) {
	for ; len(hashes) >= 2; hashes = hashes[2:] {
		hi, lo := hashes[0], hashes[1]
		at := l.block(hi)*pageWords - w.First
		if at >= uint64(len(w.Words)) {
			continue
		}
		page := (*[pageWords]uint64)(w.Words[at:])
		whole := l.k / 4
		for j := range whole {
			g := pageGroup(hi, lo, j)
			setInPage(page, g)
			setInPage(page, g>>16)
			setInPage(page, g>>32)
			setInPage(page, g>>48)
		}
		for g, left := pageGroup(hi, lo, whole), l.k%4; left > 0; g, left = g>>16, left-1 {
			setInPage(page, g)
		}
	}
}

// hasPages tries one group of probes on every key still in doubt, then the next.
// Nothing branches on a loaded bit, so the cache misses of many keys overlap.
func (l *Layout) hasPages(words, hashes []uint64, found []bool) {
	doubt := newDoubt(len(hashes) / 2)
	for j := 0; 4*j < l.k && doubt.n > 0; j++ {
		// Where k leaves the last group short, its first probe stands in for the rest.
		left := l.k - 4*j
		second, third, fourth := lane(1, left), lane(2, left), lane(3, left)
		kept := 0
		for _, key := range doubt.keys[:doubt.n] {
			hi, lo := hashes[2*int(key)], hashes[2*int(key)+1]
			page := (*[pageWords]uint64)(words[l.block(hi)*pageWords:])
			g := pageGroup(hi, lo, j)
			doubt.keys[kept%Chunk] = key
			kept += int(1 & inPage(page, g) & inPage(page, g>>(second%64)) &
				inPage(page, g>>(third%64)) & inPage(page, g>>(fourth%64)))
		}
		doubt.n = kept
	}
	doubt.report(found[:len(hashes)/2])
}

func lane(i, left int) uint {
	if i >= left {
		return 0
	}
	return uint(16 * i)
}

func setInPage(page *[pageWords]uint64, g uint64) { page[g/64%pageWords] |= 1 << (g % 64) }

func inPage(page *[pageWords]uint64, g uint64) uint64 { return page[g/64%pageWords] >> (g % 64) }

// doubt lists the keys of a chunk for which no clear bit has been seen yet.
type doubt struct {
	keys [Chunk]uint8
	n    int
}

var everyKey = func() (keys [Chunk]uint8) {
	for i := range keys {
		keys[i] = uint8(i)
	}
	return keys
}()

func newDoubt(n int) doubt { return doubt{keys: everyKey, n: n} }

func (d *doubt) report(found []bool) {
	clear(found)
	for _, key := range d.keys[:d.n] {
		found[key] = true
	}
}
