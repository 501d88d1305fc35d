package bulk

import (
	"context"
	"math"

	"github.com/umbel/umbel/core"
)

// A Result describes a filter that was written.
type Result struct {
	core.Stats
	Parts int // 0 for one file
	// Fit is an N that would hold the keys, if the filter is overfull and one can be told.
	Fit uint64

	// The rest is set by a build or an add.
	Keys     uint64 // keys read, repeats included
	SizedFor uint64 // the N that was chosen, if the keys were counted
	Passes   int    // times the keys were read
	Spooled  uint64 // bytes written to temporary files
}

// fit sets r.Fit, for a filter made of r.Keys keys and those of the inputs.
func (r *Result) fit(ctx context.Context, inputs []*Filter, opt Options) error {
	if !r.Overfull() {
		return nil
	}
	n, ok := mostKeys(r.Stats)
	if !ok || len(inputs) == 0 && r.Keys < n {
		n = r.Keys
		for _, f := range inputs {
			stats, err := f.Stats(ctx, opt)
			keys, ok := mostKeys(stats)
			if err != nil || !ok {
				return err
			}
			n += keys
		}
	}
	// Two digits are enough for a person to type.
	unit := uint64(1)
	for n > 100*unit {
		unit *= 10
	}
	r.Fit = (n + unit - 1) / unit * unit
	return nil
}

// mostKeys is the estimate with a margin for its error, unless the filter is too full to tell.
func mostKeys(s core.Stats) (n uint64, ok bool) {
	s.SetBits += uint64(4 * math.Sqrt(float64(s.SetBits)*(1-s.Fill())))
	estimate := s.Estimate()
	return estimate.Keys, !estimate.Full
}
