package main

import (
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/umbel/umbel/core"
)

// A load is the keys that a filter is sized for and holds.
type load struct {
	shape
	n int
}

// timedKeys is the most keys in one timed run. A larger filter is timed on a sample of this size.
const timedKeys = 4e6

// An entrant is a library's filter, sized for a load.
type entrant struct {
	name string
	load
	empty func() filter
	full  filter
}

func (l load) enter(name string, empty func() filter) entrant {
	return entrant{name, l, empty, l.fill(empty())}
}

func (l load) fill(f filter) filter {
	const step = 1 << 12
	for at := 0; at < l.n; at += step {
		f.add(l.keys(min(step, l.n-at), from(at)))
	}
	return f
}

// umbel returns a filter as c asks, which is for 1% unless c says otherwise.
func (l load) umbel(c core.Config) entrant {
	c.N = uint64(l.n)
	return shared(func() entrant {
		return l.enter("Umbel", func() filter { return umbelBatch{must(core.New(c))} })
	}, l.name, c)
}

// peer returns a filter of lib with the false-positive rate that Umbel's was measured to have.
func (l load) peer(lib library) entrant {
	return shared(func() entrant {
		bits := int(l.bitsPerKey(lib, l.rate(l.umbel(core.Config{}).full)) * float64(l.n))
		return l.enter(lib.name, func() filter { return lib.new(l.n, bits) })
	}, l.name, l.n, lib.name)
}

// bitsPerKey finds by trial what lib needs for a rate, whose logarithm is close to linear in it.
func (l load) bitsPerKey(lib library, rate float64) (best float64) {
	members := l.members(min(l.n, 1e6))
	bits, least := 10.0, math.Inf(1)
	for range 6 {
		f := lib.new(len(members), int(bits*float64(len(members))))
		f.add(members)
		got := l.rate(f)
		if off := math.Abs(got - rate); off < least {
			best, least = bits, off
		}
		bits *= math.Log(rate) / math.Log(got)
	}
	return best
}

func (s shape) rate(f filter) float64 {
	return float64(hits(f, s.strangers())) / float64(len(s.strangers()))
}

func hits(f filter, keys []string) int {
	found := make([]bool, len(keys))
	f.has(keys, found)
	return countTrue(found)
}

func countTrue(found []bool) (n int) {
	for _, maybe := range found {
		if maybe {
			n++
		}
	}
	return n
}

func (e entrant) facts() facts {
	return facts{Rate: e.rate(e.full), BitsPerKey: float64(e.full.bits()) / float64(e.n)}
}

// adding times members going into an empty filter.
func (e entrant) adding() side {
	keys, f := e.members(min(e.n, timedKeys)), e.empty()
	return side{e.name, len(keys), func() time.Duration {
		f.clear()
		return timed(func() { f.add(keys) })
	}, func() facts {
		if n := hits(f, keys); n != len(keys) {
			fail("%s lost %d keys", e.name, len(keys)-n)
		}
		return e.facts()
	}}
}

// checking times lookups in the full filter: half members and half strangers, in random order.
func (e entrant) checking() side { return e.checkingWith(0.5) }

func (e entrant) checkingWith(members float64) side {
	number := blend(e.n, members)
	keys := shared(func() []string { return e.keys(min(e.n, timedKeys), number) }, e.shape.name, e.n, members)
	found := make([]bool, len(keys))
	return side{e.name, len(keys), func() time.Duration {
		return timed(func() { e.full.has(keys, found) })
	}, func() facts {
		for i, maybe := range found {
			if !maybe && number(uint64(i)) < firstStranger {
				fail("%s did not find %q", e.name, keys[i])
			}
		}
		if members < 0.9 && !slices.Contains(found, false) {
			fail("%s found every stranger", e.name)
		}
		return e.facts()
	}}
}

// through returns e with its filters called another way.
func (e entrant) through(way func(filter) filter) entrant {
	return entrant{e.name, e.load, func() filter { return way(e.empty()) }, way(e.full)}
}

// singly makes one call for each key, once it has seen that such calls allocate nothing.
func singly(f filter) filter {
	single := umbelSingle{f.(umbelBatch)}
	keys, found := short.members(1), make([]bool, 1)
	if testing.AllocsPerRun(10, func() { single.add(keys); single.has(keys, found) }) > 0 {
		fail("a single call allocates")
	}
	return single
}

// halved checks each half of a batch on a thread of its own.
type halved struct{ filter }

func (f halved) has(keys []string, found []bool) {
	var group sync.WaitGroup
	half := len(keys) / 2
	group.Go(func() { f.filter.has(keys[:half], found) })
	f.filter.has(keys[half:], found[half:])
	group.Wait()
}
