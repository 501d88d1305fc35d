package core_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/umbel/umbel/core"
)

// Benchmarks for profiling. Those beside other libraries are in the bench module.

func randomKeys(n, size int) [][]byte {
	data := make([]byte, n*size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	keys := make([][]byte, n)
	for i := range keys {
		keys[i] = data[i*size:][:size]
	}
	return keys
}

func BenchmarkKeys(b *testing.B) {
	for _, layout := range []core.Layout{core.Line, core.Page, core.Guava} {
		for _, n := range []int{1e4, 1e6, 1e8} {
			for _, size := range []int{16, 36} {
				b.Run(fmt.Sprintf("%v/n=%d/bytes=%d", layout, n, size), func(b *testing.B) {
					benchmarkKeys(b, core.Config{N: uint64(n), Layout: layout}, randomKeys(min(n, 4e6), size))
				})
			}
		}
	}
}

func benchmarkKeys(b *testing.B, c core.Config, keys [][]byte) {
	f, found := must(core.New(c)), make([]bool, len(keys))
	run := func(name string, work func()) {
		b.Run(name, func(b *testing.B) {
			work()
			for b.Loop() {
				work()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(keys)), "ns/key")
		})
	}
	run("AddBatch", func() { _ = f.AddBatch(keys) })
	run("HasBatch", func() { _ = f.HasBatch(keys, found) })
	run("Add", func() {
		for _, key := range keys {
			_ = f.Add(key)
		}
	})
	run("Has", func() {
		for i, key := range keys {
			found[i], _ = f.Has(key)
		}
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
