package picture

import (
	"math/bits"

	"github.com/umbel/umbel/core"
)

// A bitset is a filter, or the OR or AND of several. It is never stored,
// so that a picture needs no memory however large the filters are.
type bitset struct {
	core.Stats
	inputs []*core.Filter
	and    bool
}

func stored(f *core.Filter) bitset { return bitset{Stats: f.Stats(), inputs: []*core.Filter{f}} }

func combined(spec core.Spec, inputs []*core.Filter, and bool) bitset {
	b := bitset{core.Stats{Spec: spec}, inputs, and}
	b.Intersection = b.Intersection || and
	for i := range spec.Words() {
		b.SetBits += ones(b.word(i))
	}
	return b
}

func (b *bitset) word(i uint64) uint64 {
	word := b.inputs[0].Words()[i]
	for _, f := range b.inputs[1:] {
		if b.and {
			word &= f.Words()[i]
		} else {
			word |= f.Words()[i]
		}
	}
	return word
}

func (b *bitset) bit(position uint64) byte { return byte(b.word(position/64) >> (position % 64) & 1) }

func (b *bitset) equals(f *core.Filter) bool {
	if f.Spec().Params != b.Params || f.Spec().Intersection != b.Intersection {
		return false
	}
	for i, word := range f.Words() {
		if word != b.word(uint64(i)) {
			return false
		}
	}
	return true
}

func ones(word uint64) uint64 { return uint64(bits.OnesCount64(word)) }
