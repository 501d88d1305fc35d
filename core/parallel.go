package core

import (
	"cmp"
	"runtime"
	"sync"
)

// workersFor returns how many goroutines to give n items, so that each gets more than least.
func workersFor(n, least int) int {
	if n <= 2*least {
		return 1
	}
	return min(n/least, runtime.GOMAXPROCS(0))
}

// split cuts 0..n into ranges that start on multiples of 64, runs work on each
// at the same time, and returns the results in order.
func split[T any](n, workers int, work func(from, to int) T) []T {
	results := make([]T, workers)
	size := (n/workers + 64) &^ 63
	var group sync.WaitGroup
	for i := 1; i < workers; i++ {
		group.Go(func() { results[i] = work(min(i*size, n), min((i+1)*size, n)) })
	}
	results[0] = work(0, min(size, n))
	group.Wait()
	return results
}

func firstError(errs []error) error { return cmp.Or(errs...) }
