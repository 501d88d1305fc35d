package main

import (
	"fmt"
	"slices"

	"github.com/umbel/umbel/core"
)

// peerRows is the table of comparisons with other libraries and tools.
func peerRows() []row {
	var (
		small, medium, huge = load{short, 1e4}, load{short, 1e6}, load{short, 1e8}
		long                = load{uuids, 1e6}

		goPeer      = rival{name: "best Go", libraries: []library{bestGo}}
		boostPeer   = rival{name: "Boost", libraries: boost}
		boostOnOne  = rival{name: "Boost on 1 thread", libraries: boost, threads: 2}
		boostOnTwo  = rival{name: "Boost", libraries: boost, threads: 2, halved: true}
		classicPeer = rival{name: "bits-and-blooms", libraries: []library{bitsAndBlooms}}
		big         = sized(large)
	)
	return slices.Concat(
		goPeer.rows(batchCheck, 1.3, 2, small, medium, long),
		goPeer.rows(batchCheck, 3, 5, huge),
		goPeer.rows(batchAdd, 0.9, 2, small, medium, long),
		goPeer.rows(batchAdd, 1.3, 2, huge),
		boostPeer.rows(batchCheck, 0.8, 1.2, small, medium, long, huge),
		boostPeer.rows(batchAdd, 0.8, 1.2, small, medium, long, huge),
		boostOnOne.rows(batchCheck, 0, 2, medium, huge),
		boostOnOne.rows(batchAdd, 0, 2, medium, huge),
		boostOnTwo.rows(batchCheck, 0, 0, huge),
		classicPeer.rows(singleCheck, 3, 6, small, medium, huge),
		classicPeer.rows(singleAdd, 3, 6, small, medium, huge),
		classicPeer.rows(batchCheck, 8, 20, small, medium, huge),
		classicPeer.rows(batchAdd, 8, 20, small, medium, huge),
		[]row{
			{"words: OR, 16 KiB", 3, 5, 1, perByte, func() []side { return merging(cached, 2, unions...) }},
			{"words: AND, 16 KiB", 3, 5, 1, perByte, func() []side { return merging(cached, 2, intersections...) }},
			{"words: popcount, 16 KiB", 3, 5, 1, perByte, func() []side { return popcounts(cached) }},
			{"words: OR, 256 MiB", 0.8, 0.95, 1, perByte, func() []side { return append(merging(big, 2, unions[0]), bandwidth(big)...) }},
			{"words: AND, 256 MiB", 0.8, 0.95, 1, perByte, func() []side { return append(merging(big, 2, intersections[0]), bandwidth(big)...) }},
			{"words: popcount, 256 MiB", 0.8, 0.95, 1, perByte, func() []side { return append(popcounts(big)[:1], bandwidth(big)...) }},
			{"words: counts of A, B and A OR B, 256 MiB", 2, 4, 1, perByte, func() []side { return threeCounts(big) }},
			{"words: union of 8, 256 MiB", 2, 4, 1, perByte, func() []side { return merging(big, 8, append(unions, ownPairs)...) }},
			{"words: union of 8, 256 MiB, 2 threads against 1", 0, 0, 2, perByte, func() []side { return merging(big, 8, unions...) }},
		},
	)
}

// An operation is a way to put keys to a filter.
type operation struct {
	name   string
	side   func(entrant) side
	single bool
}

var (
	batchAdd    = operation{"batch add", entrant.adding, false}
	batchCheck  = operation{"batch check", entrant.checking, false}
	singleAdd   = operation{"single add", entrant.adding, true}
	singleCheck = operation{"single check", entrant.checking, true}
)

// A rival is a peer in memory, which may offer several types of filter.
type rival struct {
	name      string
	libraries []library
	threads   int
	halved    bool // it checks on two threads
}

func (r rival) rows(op operation, floor, goal float64, loads ...load) (rows []row) {
	for _, l := range loads {
		name := fmt.Sprintf("%s: %s, %s %s keys", r.name, op.name, count(l.n), l.name)
		if r.threads > 1 {
			name += ", 2 threads"
		}
		l.n = sized(l.n)
		rows = append(rows, row{name, floor, goal, r.threads, perKey, func() []side { return r.sides(op, l) }})
	}
	return rows
}

func (r rival) sides(op operation, l load) []side {
	if len(r.libraries) == 0 {
		fail("this build lacks the peer; make bench installs it")
	}
	ours := l.umbel(core.Config{})
	if op.single {
		ours = ours.through(singly)
	}
	sides := []side{op.side(ours)}
	for _, lib := range r.libraries {
		peer := l.peer(lib)
		if r.halved {
			peer = peer.through(func(f filter) filter { return halved{f} })
		}
		sides = append(sides, op.side(peer))
	}
	return sides
}
