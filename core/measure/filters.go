package measure

import (
	"slices"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/internal/kernel"
	"github.com/umbel/umbel/core/units"
)

const (
	keyBytes = 16
	// mostKeys touch 128 MiB of a large filter, so that a second pass finds little of it in the cache.
	mostKeys = 2 << 20
	// batchKeys is small enough for a batch to stay on one thread.
	batchKeys = 4096
)

func (s Scale) filterRows(n uint64, yield func(Row, error) bool) bool {
	f, err := core.New(core.Config{N: n})
	if err != nil {
		yield(Row{}, err)
		return false
	}
	scramble(f.Words(), 3)
	keys := randomKeys(int(min(n, mostKeys)))
	found := make([]bool, batchKeys)

	// Text keys are never refused, so there are no errors to see below.
	row := func(name string, single, batch func(keys [][]byte)) bool {
		all := func(take func([][]byte)) func() {
			return func() {
				for chunk := range slices.Chunk(keys, batchKeys) {
					take(chunk)
				}
			}
		}
		cells := s.race([]way{{"single", all(single)}, {"batch", all(batch)}},
			func(seconds float64) float64 { return seconds * 1e9 / float64(len(keys)) })
		return yield(Row{"16-byte keys, 1%", "ns/key", name + ", " + units.Count(n) + " keys", cells}, nil)
	}
	add := func(keys [][]byte) {
		for _, key := range keys {
			_ = f.Add(key)
		}
	}
	check := func(keys [][]byte) {
		for i, key := range keys {
			found[i], _ = f.Has(key)
		}
	}
	return row("add", add, func(keys [][]byte) { _ = f.AddBatch(keys) }) &&
		row("check", check, func(keys [][]byte) { _ = f.HasBatch(keys, found) })
}

func randomKeys(n int) [][]byte {
	words := make([]uint64, n*keyBytes/8)
	scramble(words, 4)
	return slices.AppendSeq(make([][]byte, 0, n), slices.Chunk(kernel.Bytes(words), keyBytes))
}
