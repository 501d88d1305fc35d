package core_test

import (
	"fmt"
	"testing"

	"github.com/umbel/umbel/core"
)

// Benchmarks for profiling. Those beside other libraries are in the bench module.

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

func BenchmarkUnion(b *testing.B) {
	for _, size := range []uint64{16 << 10, 256 << 20} {
		var filters []*core.Filter
		for range 8 {
			f := must(core.Spec{Params: core.Params{Layout: core.Line, M: 8 * size, K: 8}}.New())
			for i := range f.Words() {
				f.Words()[i] = uint64(i)
			}
			filters = append(filters, f)
		}
		run := func(name string, inputs int64, work func()) {
			b.Run(fmt.Sprintf("%s/bytes=%d", name, size), func(b *testing.B) {
				b.SetBytes(inputs * int64(size))
				for b.Loop() {
					work()
				}
			})
		}
		run("two", 2, func() { _ = filters[0].Union(filters[1]) })
		run("eight", 8, func() { _ = filters[0].Union(filters[1:]...) })
		run("popcount", 1, func() { filters[0].PopCount() })
		run("overlap", 2, func() { must(core.Overlap(filters[0], filters[1])) })
	}
}
