//go:build sampling

package core_test

import (
	"math"
	"testing"

	"github.com/umbel/umbel/core"
)

// The other tests compute small rates from bit counts, which assumes that a key's probes
// are independent. This one confirms that by asking billions of keys, and takes minutes:
//
//	go test -tags sampling -run Sampling -v ./core
func TestSmallRatesBySampling(t *testing.T) {
	for _, c := range []core.Config{
		{Rate: 1e-4}, {Rate: 1e-6, Layout: core.Line}, {Rate: 1e-5}, {Rate: 1e-6}, {Rate: 1e-7},
	} {
		c.N, c.Keys = 200_000, core.Int64
		f := must(core.New(c))
		n, samples := f.Spec().Capacity(), uint64(min(1e4/c.Rate, 1e10))
		eachKeys(0, n, func(keys []uint64) { check(t, f.AddUint64s(keys)) })
		exact, sampled := exactRate(f), sampledRate(t, f, n, samples)
		noise := math.Sqrt(exact / float64(samples))
		t.Logf("%v at %g: %.4g by bit counts, %.4g ± %.2g from %d keys", f.Spec().Layout, c.Rate, exact, sampled, noise, samples)
		if math.Abs(sampled-exact) > 4*noise {
			t.Error("the two disagree")
		}
	}
}
