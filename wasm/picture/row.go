package picture

import (
	"slices"

	"github.com/umbel/umbel/core"
)

// A Row is one filter. It has a Name, a Formula such as "a OR b", or both.
type Row struct {
	Name, Formula string
	Stats         core.Stats
	Scale         string // what a column is: one of the "bits", one of 64 "parts", or one of 64 equal "ranges"
	Columns       []Column
	Probes        []Probe // the bits of the key
	Block         string  // in the line layout, the bits of the key's block, as 0 and 1
	Refusal       string  // why the filter cannot read the key
}

// A Column holds the share of its bits that are set, by origin: only in the first,
// second or third source; in several of them; in none.
type Column [maxSources + 2]float64

const (
	inSeveral = maxSources + iota
	inNone
)

// A Probe is one of a key's bits.
type Probe struct {
	Position uint64
	Column   int
	Set      bool
}

const (
	maxBitColumns  = 256
	densityColumns = 64
	sampleBits     = 1 << 18 // of a wide column, which is enough to be right to a pixel
)

func newRow(name, formula string, b bitset, origins []*core.Filter, key string) Row {
	r := Row{Name: name, Formula: formula, Stats: b.Stats}
	var edges []uint64
	r.Scale, edges = cut(b.Params)
	for i, from := range edges[:len(edges)-1] {
		r.Columns = append(r.Columns, column(&b, origins, from, min(edges[i+1], from+sampleBits)))
	}
	if key == "" {
		return r
	}
	positions, err := b.inputs[0].Probes([]byte(key))
	if err != nil {
		r.Refusal = err.Error()
	}
	for _, position := range positions {
		after, _ := slices.BinarySearch(edges, position+1)
		r.Probes = append(r.Probes, Probe{position, after - 1, b.bit(position) == 1})
	}
	if b.Layout == core.Line && err == nil {
		digits := make([]byte, b.M/b.Blocks())
		first := positions[0] - positions[0]%uint64(len(digits))
		for i := range digits {
			digits[i] = '0' + b.bit(first+uint64(i))
		}
		r.Block = string(digits)
	}
	return r
}

// cut returns the first bit of each column, and then m.
func cut(p core.Params) (scale string, edges []uint64) {
	scale, columns := "ranges", uint64(densityColumns)
	if p.M <= maxBitColumns {
		scale, columns = "bits", p.M
	} else if p.Blocks() >= densityColumns {
		scale = "parts"
	}
	for i := range columns {
		from := p.M * i / columns
		if scale == "parts" {
			word, _ := p.Part(int(i), densityColumns)
			from = 64 * word
		}
		edges = append(edges, from)
	}
	return scale, append(edges, p.M)
}

func column(b *bitset, origins []*core.Filter, from, to uint64) (c Column) {
	var counts [len(c)]uint64
	for i := from / 64; 64*i < to; i++ {
		set := b.word(i) &^ (1<<(max(from, 64*i)-64*i) - 1) & (1<<min(to-64*i, 64) - 1)
		var in [maxSources]uint64
		for s, f := range origins {
			if f != nil {
				in[s] = set & f.Words()[i]
			}
		}
		several := in[0]&in[1] | in[0]&in[2] | in[1]&in[2]
		for s, word := range in {
			counts[s] += ones(word &^ several)
		}
		counts[inSeveral] += ones(several)
		counts[inNone] += ones(set &^ (in[0] | in[1] | in[2]))
	}
	for origin, count := range counts {
		c[origin] = float64(count) / float64(to-from)
	}
	return c
}
