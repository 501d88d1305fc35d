// Package measure times Umbel's kernels and filter operations on this machine,
// on one thread. It is behind `umbel bench` and the playground's benchmark button.
//
// Each figure is the median of several rounds, and the figures of a row take turns.
package measure

import (
	"iter"
	"slices"
)

// A Scale says how much to measure.
type Scale struct {
	Memory  int      // bytes in each of the two inputs that must not fit the cache; a multiple of 1 MiB
	Filters []uint64 // the numbers of keys that the filters are sized for
	Round   float64  // the least seconds that one round of one figure takes
}

// Full takes a few seconds and about 700 MB.
var Full = Scale{Memory: 256 << 20, Filters: []uint64{1e4, 1e6, 1e8}, Round: 0.008}

// Quick takes about a second and 100 MB, which suits a browser.
var Quick = Scale{Memory: 32 << 20, Filters: []uint64{1e4, 1e6}, Round: 0.005}

// A Row is one operation, done in several ways. The rows of a table have the same columns.
type Row struct {
	Table string // "16 KiB"
	Unit  string // "GB/s", counting all bytes read, or "ns/key"
	Name  string // "OR"
	Cells []Cell
}

// A Cell is one figure.
type Cell struct {
	Column  string // a kernel set, "memory" for reading the same bytes and no more, "single" or "batch"
	Value   float64
	Speedup float64 // over the first cell of the row
}

// Rows measures each row when it is asked for.
func (s Scale) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		if !s.wordRows(yield) {
			return
		}
		for _, n := range s.Filters {
			if !s.filterRows(n, yield) {
				return
			}
		}
	}
}

// A way is one column's means of doing a row's work.
type way struct {
	column string
	work   func()
}

const rounds = 3

// race times the ways. value turns the seconds that one call takes into a cell's value.
func (s Scale) race(ways []way, value func(seconds float64) float64) []Cell {
	times := make([][rounds]float64, len(ways))
	for round := range rounds {
		for i, w := range ways {
			times[i][round] = s.seconds(w.work)
		}
	}
	cells := make([]Cell, len(ways))
	for i, w := range ways {
		slices.Sort(times[i][:])
		median := times[i][rounds/2]
		cells[i] = Cell{w.column, value(median), times[0][rounds/2] / median}
	}
	return cells
}

// seconds returns the time of one call. It reads the clock seldom, because that
// can cost more than the work.
func (s Scale) seconds(work func()) float64 {
	start := now()
	for calls, more := 0, 1; ; more = calls/2 + 1 {
		for range more {
			work()
		}
		calls += more
		if took := now() - start; took > s.Round {
			return took / float64(calls)
		}
	}
}

// scramble fills words with bits that look random, as those of a filter at capacity do.
func scramble(words []uint64, seed uint64) {
	for i := range words {
		x := (seed<<40 + uint64(i)) * 0x9E3779B97F4A7C15
		words[i] = (x ^ x>>32) * 0xD6E8FEB86659FD93
	}
}
