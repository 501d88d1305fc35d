package core

import "github.com/umbel/umbel/core/internal/probe"

// A blockModel gives the false-positive rate of a blocked filter, following Putze, Sanders
// and Singler, "Cache-, Hash- and Space-Efficient Bloom Filters" (2007).
type blockModel struct {
	k      int
	spared float64 // the chance that one key leaves a given bit of its block clear
}

func (p Params) blockModel() blockModel {
	if p.Layout == Line {
		return blockModel{lineK, 1 - 1.0/64}
	}
	return blockModel{p.K, power(1-1.0/probe.PageBits, p.K)}
}

// rate returns the rate at a mean of load keys per block: the rate of a block with
// j keys, weighted by the Poisson chance of j. The weights are taken relative to the
// likeliest j and then scaled to sum to 1, which needs no exponential.
func (b blockModel) rate(load float64) float64 {
	var rates, weights float64
	likeliest := int(load)
	start := power(b.spared, likeliest)

	// The few crowded blocks give most of a small rate, so go on until they add nothing.
	for j, weight, empty := likeliest, 1.0, start; weight > 1e-12*rates && weight > 1e-40; j++ {
		rates += float64(weight * power(1-empty, b.k))
		weights += weight
		weight, empty = float64(weight*load)/float64(j+1), float64(empty*b.spared)
	}
	for j, weight, empty := likeliest, 1.0, start; j > 0 && weight > 1e-12; j-- {
		weight, empty = float64(weight*float64(j))/load, empty/b.spared
		rates += float64(weight * power(1-empty, b.k))
		weights += weight
	}
	return rates / weights
}

// load returns the largest mean number of keys per block that keeps to the rate.
func (b blockModel) load(rate float64) float64 {
	low, high := 0.0, 1.0
	for b.rate(high) <= rate {
		low, high = high, high+high
	}
	for range 30 {
		if middle := (low + high) / 2; b.rate(middle) <= rate {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
