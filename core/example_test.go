package core_test

import (
	"fmt"
	"log"
	"sync"

	"github.com/umbel/umbel/core"
)

func Example() {
	f, err := core.New(core.Config{N: 1000, Rate: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	_ = f.AddStrings([]string{"red", "green"}) // text keys cannot fail
	red, _ := f.HasString("red")
	blue, _ := f.HasString("blue")
	fmt.Println(red, blue, f.Estimate())
	// Output: true false 2
}

func ExampleUnion() {
	config := core.Config{N: 3000, Keys: core.Int64} // N is the total over all shards
	shards := make([]*core.Filter, 3)
	for i := range shards {
		shards[i], _ = core.New(config)
		for id := range 1000 {
			_ = shards[i].AddUint64(uint64(1000*i + id))
		}
	}
	all, err := core.Union(shards...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(all.HasUint64(2999))
	// Output: true <nil>
}

func ExampleOverlap() {
	a, _ := core.New(core.Config{N: 100})
	b, _ := a.Spec().New()
	_ = a.AddStrings([]string{"red", "green"})
	_ = b.AddStrings([]string{"green", "blue"})
	c, _ := core.Overlap(a, b)
	fmt.Printf("union %v, overlap %v, Jaccard %.1f\n", c.Union, c.Overlap, c.Jaccard)
	// Output: union 3, overlap 1, Jaccard 0.3
}

func ExampleMismatchError() {
	a, _ := core.New(core.Config{N: 100, Seed: 1})
	b, _ := core.New(core.Config{N: 100, Seed: 2})
	fmt.Println(a.Union(b))
	// Output: seed differs: one filter has 1, the other has 2
}

func ExampleStats_Overfull() {
	f, _ := core.New(core.Config{N: 10, Keys: core.Int64})
	for id := range uint64(10_000) {
		_ = f.AddUint64(id)
	}
	fmt.Println(f.Stats().Overfull(), f.Estimate())
	// Output: true FULL
}

func ExampleConcurrent() {
	f, _ := core.New(core.Config{N: 1000})
	seen := core.NewConcurrent(f)
	var requests sync.WaitGroup
	for _, user := range []string{"u1", "u2", "u3"} {
		requests.Go(func() { _ = seen.AddString(user) })
	}
	requests.Wait()
	fmt.Println(seen.Snapshot().Estimate())
	// Output: 3
}
