package main

import (
	"bytes"
	"math/bits"
	"slices"
	"time"

	"github.com/bits-and-blooms/bitset"

	"github.com/umbel/umbel/core"
)

const (
	cached = 16 << 10
	large  = 256 << 20
)

// noise returns the i-th of some filters of size bytes, with one bit in eight set.
func noise(size, i int) *core.Filter {
	return shared(func() *core.Filter {
		f := blank(8 * size)
		words := f.Words()
		for j := range words {
			x := mix(uint64(i)<<40 + uint64(j))
			words[j] = x & bits.RotateLeft64(x, 21) & bits.RotateLeft64(x, 43)
		}
		return f
	}, size, i)
}

func noises(size, n int) (filters []*core.Filter) {
	for i := range n {
		filters = append(filters, noise(size, i))
	}
	return filters
}

func asBitset(f *core.Filter) *bitset.BitSet { return bitset.From(f.Words()) }

// repeats is how often an operation on size bytes must run for a clock to see it.
func repeats(size int) int { return max(1, 4<<20/size) }

// A merger combines others into dst, in place.
type merger struct {
	name  string
	merge func(dst *core.Filter, others []*core.Filter)
}

func pairwise(name string, merge func(dst, other *core.Filter)) merger {
	return merger{name, func(dst *core.Filter, others []*core.Filter) {
		for _, other := range others {
			merge(dst, other)
		}
	}}
}

// Umbel comes first in each list.
var (
	unions = []merger{
		{"Umbel", func(dst *core.Filter, others []*core.Filter) { check(dst.Union(others...)) }},
		pairwise("bitset", func(dst, other *core.Filter) { asBitset(dst).InPlaceUnion(asBitset(other)) }),
		pairwise("unrolled loop", func(dst, other *core.Filter) { orLoop(dst.Words(), other.Words()) }),
	}
	intersections = []merger{
		{"Umbel", func(dst *core.Filter, others []*core.Filter) { check(dst.Intersect(others...)) }},
		pairwise("bitset", func(dst, other *core.Filter) { asBitset(dst).InPlaceIntersection(asBitset(other)) }),
		pairwise("unrolled loop", func(dst, other *core.Filter) { andLoop(dst.Words(), other.Words()) }),
	}
	ownPairs = pairwise("Umbel's OR, pair by pair", func(dst, other *core.Filter) { check(dst.Union(other)) })
)

// merging returns a side for each merger, on the same memory. Work is the bytes of all inputs.
func merging(size, inputs int, mergers ...merger) (sides []side) {
	first, others, dst := noise(size, 0), noises(size, inputs)[1:], blank(8*size)
	var want []uint64
	for _, m := range mergers {
		run := func() time.Duration {
			copy(dst.Words(), first.Words())
			return timed(func() {
				for range repeats(size) {
					m.merge(dst, others)
				}
			})
		}
		sides = append(sides, side{m.name, inputs * size * repeats(size), run, func() facts {
			if run(); want == nil {
				want = slices.Clone(dst.Words())
			}
			if !slices.Equal(dst.Words(), want) {
				fail("%s and %s give different bits", mergers[0].name, m.name)
			}
			return facts{}
		}})
	}
	return sides
}

// answering times an operation that reads size bytes and must return want.
func answering[T comparable](name string, size int, want T, operation func() T) side {
	return side{name: name, work: size * repeats(size), run: func() time.Duration {
		return timed(func() {
			for range repeats(size) {
				if got := operation(); got != want {
					fail("%s gives %v, not %v", name, got, want)
				}
			}
		})
	}}
}

func popcounts(size int) []side {
	f := noise(size, 0)
	want := countLoop(f.Words())
	return []side{
		answering("Umbel", size, want, f.PopCount),
		answering("bitset", size, want, func() uint64 { return uint64(asBitset(f).Count()) }),
		answering("unrolled loop", size, want, func() uint64 { return countLoop(f.Words()) }),
	}
}

func threeCounts(size int) []side {
	a, b := noise(size, 0), noise(size, 1)
	withBitset := func() core.Comparison {
		x, y := asBitset(a), asBitset(b)
		return a.Spec().Compare(uint64(x.Count()), uint64(y.Count()), uint64(x.UnionCardinality(y)))
	}
	want := withBitset()
	return []side{
		answering("Umbel", 2*size, want, func() core.Comparison { return must(core.Overlap(a, b)) }),
		answering("bitset", 2*size, want, withBitset),
	}
}

const memoryBandwidth = "memory bandwidth"

// bandwidth reads memory with the standard library's vector loops, in one stream and in two.
func bandwidth(size int) []side {
	a := memoryOf(noise(size, 0).Words())
	twin := shared(func() []byte { return memoryOf(noise(size, 0).Clone().Words()) }, "twin", size)
	zeros := func() int { return bytes.Count(a, []byte{0}) }
	return []side{
		answering(memoryBandwidth, size, zeros(), zeros),
		answering(memoryBandwidth, 2*size, true, func() bool { return bytes.Equal(a, twin) }),
	}
}

func orLoop(dst, src []uint64) {
	for i := 0; i+8 <= len(dst); i += 8 {
		d, s := (*[8]uint64)(dst[i:i+8]), (*[8]uint64)(src[i:i+8])
		d[0], d[1], d[2], d[3] = d[0]|s[0], d[1]|s[1], d[2]|s[2], d[3]|s[3]
		d[4], d[5], d[6], d[7] = d[4]|s[4], d[5]|s[5], d[6]|s[6], d[7]|s[7]
	}
}

func andLoop(dst, src []uint64) {
	for i := 0; i+8 <= len(dst); i += 8 {
		d, s := (*[8]uint64)(dst[i:i+8]), (*[8]uint64)(src[i:i+8])
		d[0], d[1], d[2], d[3] = d[0]&s[0], d[1]&s[1], d[2]&s[2], d[3]&s[3]
		d[4], d[5], d[6], d[7] = d[4]&s[4], d[5]&s[5], d[6]&s[6], d[7]&s[7]
	}
}

func countLoop(words []uint64) uint64 {
	var a, b, c, d int
	for ; len(words) >= 4; words = words[4:] {
		a += bits.OnesCount64(words[0])
		b += bits.OnesCount64(words[1])
		c += bits.OnesCount64(words[2])
		d += bits.OnesCount64(words[3])
	}
	return uint64(a + b + c + d)
}
