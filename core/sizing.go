package core

import (
	"cmp"
	"math"
	"math/bits"
	"strconv"
)

// DefaultRate is the false-positive rate of a [Config] that names none.
const DefaultRate = 0.01

const (
	minRate = 1e-20
	maxRate = 0.999
	// The line layout draws a key's bits from 32 bits of its hash, which is too few below this.
	minLineRate = 1e-6
)

// A Config asks for a filter by what it must do. Only N is needed.
// Equal Configs give equal [Params] on every platform.
type Config struct {
	N      uint64  // distinct keys; for filters that will be merged, the total over all of them
	Rate   float64 // the false-positive rate at N keys; 0 means DefaultRate
	Layout Layout  // 0 lets the rate choose; another library's layout is sized as that library does
	Seed   uint64
	Secret *Secret
	Keys   Encoding
	Trim   bool // drop white space around each key's text
}

// Spec sizes the filter, and allocates nothing.
func (c Config) Spec() (Spec, error) {
	n, rate := float64(max(c.N, 1)), cmp.Or(c.Rate, DefaultRate)
	if err := checkRate(rate); err != nil {
		return Spec{}, err
	}
	p := Params{Layout: c.Layout, Seed: c.Seed, Secret: c.Secret.Fingerprint(), Keys: c.Keys, Trim: c.Trim}
	if c.Layout == 0 {
		p.Layout = Page
		if rate >= 1e-4 && rate <= 0.1 {
			if m, _ := size(Line, n, rate); m <= float64(layouts[Line].maxBits) {
				p.Layout = Line
			}
		}
	}
	if !p.Layout.known() {
		return Spec{}, p.Validate()
	}
	if p.Layout == Line && rate < minLineRate {
		return Spec{}, invalid("the line layout cannot keep to a rate below 1e-6; the page layout can")
	}
	m, k := size(p.Layout, n, rate)
	if most := min(layouts[p.Layout].maxBits, p.Layout.reach()); m > float64(most) {
		return Spec{}, limit(decimal(c.N) + " keys at a rate of " + rateText(rate) + " need " +
			strconv.FormatFloat(m/8e9, 'f', 2, 64) + " GB, and the " + p.Layout.String() + " layout can use at most " +
			strconv.FormatFloat(float64(most)/8e9, 'f', 2, 64) + " GB (" + decimal(most) + " bits)")
	}
	p.M, p.K = uint64(m), k
	return Spec{Params: p, Rate: rate}, p.Validate()
}

func checkRate(rate float64) error {
	switch {
	case !(rate > 0 && rate < 1):
		return invalid("the rate is " + rateText(rate) + ", and must be between 0 and 1")
	case rate < minRate || rate > maxRate:
		return limit("the rate is " + rateText(rate) + ", and must be from 1e-20 to 0.999")
	}
	return nil
}

func rateText(rate float64) string { return strconv.FormatFloat(rate, 'g', -1, 64) }

// size returns m and k. m is a float so that a size past every limit can still be stated.
func size(layout Layout, n, rate float64) (m float64, k int) {
	if layout.Blocked() {
		k, load := bestLoad(layout, rate)
		return roundBlocks(math.Ceil(n/load)) * float64(layout.blockBits()), k
	}
	// The order of these operations is the other libraries', down to the rounding.
	ln2 := float64(math.Ln2)
	ideal := float64(-n*ln(rate)) / float64(ln2*ln2)
	whole := math.Trunc(ideal)
	inWords := 64 * math.Ceil(whole/64)
	switch layout {
	case Guava, GuavaLegacy:
		return inWords, atLeastOne(-ln(rate) / ln2)
	case Spark, SparkV1:
		return inWords, atLeastOne(whole / n * ln2)
	case BitsAndBlooms:
		return math.Ceil(ideal), int(math.Ceil(float64(ln2*math.Ceil(ideal)) / n))
	default:
		return math.Ceil(ideal), atLeastOne(-ln(rate) / ln2)
	}
}

func atLeastOne(k float64) int { return max(1, int(math.Round(k))) }

// bestLoad returns the k that lets a block hold the most keys at this rate, and how many.
// It does not depend on n, so filters of one rate differ only in their number of blocks.
func bestLoad(layout Layout, rate float64) (k int, load float64) {
	if layout == Line {
		return lineK, Params{Layout: Line}.blockModel().load(rate)
	}
	// Crowded blocks make the best k a little smaller than the textbook's.
	for try := int(math.Ceil(-ln(rate) / math.Ln2)); try > 0; try-- {
		l := Params{Layout: Page, K: try}.blockModel().load(rate)
		if l < load {
			break
		}
		k, load = try, l
	}
	return k, load
}

// roundBlocks rounds up to 7 significant bits, which costs at most 1.6% and
// leaves a large count with many divisors to fold by.
func roundBlocks(blocks float64) float64 {
	if blocks > MaxBits {
		return blocks
	}
	step := float64(uint64(1) << max(0, bits.Len64(uint64(blocks))-7))
	return math.Ceil(blocks/step) * step
}

// Capacity returns the number of keys at which the filter reaches the rate asked for,
// or 0 if none was.
func (s Spec) Capacity() uint64 {
	switch {
	case s.Rate == 0:
		return 0
	case s.Layout.Blocked():
		return uint64(float64(s.Blocks()) * s.blockModel().load(s.Rate))
	}
	return uint64(s.keysFor(uint64(s.usableBits() * math.Pow(s.Rate, 1/float64(s.K)))))
}
