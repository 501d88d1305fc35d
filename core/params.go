package core

import (
	"strconv"
	"strings"

	"github.com/umbel/umbel/core/internal/probe"
)

// MaxBits is the size of the largest filter: 32 TiB.
const MaxBits = 1 << 48

// Params is all that decides which bits a key sets.
// Two filters combine only if their Params are equal.
type Params struct {
	M      uint64 // bits in the filter
	K      int    // bits set by each key
	Layout Layout
	Seed   uint64
	Secret uint64 // the fingerprint of the [Secret], or 0 if there is none
	Keys   Encoding
	Trim   bool // whether white space around a key's text is dropped
}

// Hash names the hash function, which follows from the layout and the secret.
func (p Params) Hash() string {
	switch {
	case !p.Layout.Blocked():
		return "murmur3"
	case p.Secret != 0:
		return "highwayhash"
	default:
		return "xxh3"
	}
}

// Words returns the number of 64-bit words that hold the filter's bits.
func (p Params) Words() uint64 { return (p.M + 63) / 64 }

// Bytes returns the size of the filter in memory.
func (p Params) Bytes() uint64 { return 8 * p.Words() }

// Blocks returns the number of blocks. All of a key's bits lie in one block,
// so a layout that is not [Layout.Blocked] has a single one.
func (p Params) Blocks() uint64 {
	if !p.Layout.Blocked() {
		return 1
	}
	return p.M / p.Layout.blockBits()
}

// Validate returns an error unless p describes a filter that can exist.
func (p Params) Validate() error {
	if !p.Layout.known() {
		return invalid("layout " + strconv.Itoa(int(p.Layout)) + " is unknown")
	}
	l, name := layouts[p.Layout], "the "+p.Layout.String()+" layout"
	switch {
	case p.M == 0:
		return invalid("m must be at least 1")
	case p.M > l.maxBits:
		return limit("m is " + decimal(p.M) + " bits, and " + name + " holds at most " + decimal(l.maxBits))
	case p.M%l.grain != 0:
		return invalid("m is " + decimal(p.M) + ", and " + name + " needs a multiple of " + decimal(l.grain))
	case p.K < 1:
		return invalid("k must be at least 1")
	case p.K > maxK:
		return limit("k is " + strconv.Itoa(p.K) + ", and the most is " + strconv.Itoa(maxK))
	case p.Layout == Line && p.K != lineK:
		return invalid("k is " + strconv.Itoa(p.K) + ", and " + name + " always has 8")
	case p.Seed > l.maxSeed:
		return invalid("the seed is " + decimal(p.Seed) + ", and " + name + " allows at most " + decimal(l.maxSeed))
	case p.Secret != 0 && !p.Layout.Blocked():
		return invalid(name + " cannot use a secret")
	case p.Secret != 0 && p.Seed != 0:
		return invalid("a filter takes a seed or a secret, not both")
	case !p.Layout.accepts(p.Keys):
		return invalid(name + " has no " + p.Keys.String() + " keys; its key encodings are " + p.Layout.keyChoices())
	}
	return nil
}

const (
	maxK  = 255
	lineK = 8
)

// Match returns nil if filters with p and q combine, and otherwise a [*MismatchError].
func (p Params) Match(q Params) error {
	if p == q {
		return nil
	}
	a, b := p.fields(), q.fields()
	i := 0
	for i < len(a)-1 && a[i] == b[i] {
		i++
	}
	return &MismatchError{Field: a[i][0], A: a[i][1], B: b[i][1], Hint: mismatchHint(a[i][0], p, q)}
}

// fields lists names and values, the most telling difference first.
func (p Params) fields() [][2]string {
	return [][2]string{
		{"layout", p.Layout.String()},
		{"hash", p.Hash()},
		{"m", decimal(p.M)},
		{"k", strconv.Itoa(p.K)},
		{"seed", decimal(p.Seed)},
		{"secret", fingerprintText(p.Secret)},
		{"key encoding", p.Keys.String()},
		{"trim", strconv.FormatBool(p.Trim)},
	}
}

func mismatchHint(field string, p, q Params) string {
	switch {
	case field == "layout" && p.Layout.Blocked() && q.Layout.Blocked():
		return "the rate picks the layout, so filters that will merge must ask for the same rate"
	case field == "layout":
		return "they place keys differently, and neither can be converted without its keys"
	case field == "hash":
		return "only one of them was built with a secret"
	case field == "m" && p.Layout != Textbook:
		return "filters that will merge must each be sized for the total number of keys, at the same rate"
	}
	return ""
}

func (p Params) probe() probe.Layout { return probe.New(probe.Kind(p.Layout), p.M, p.K) }

func decimal(n uint64) string { return strconv.FormatUint(n, 10) }

func fingerprintText(n uint64) string {
	digits := strconv.FormatUint(n, 16)
	return strings.Repeat("0", 16-len(digits)) + digits
}

// A Spec is all that a filter is, apart from its bits.
type Spec struct {
	Params
	// Rate is the false-positive rate that was asked for, or 0 if none is known.
	Rate float64
	// Intersection is set if the bits came from an AND. Such a filter holds bits that
	// no common key set, so its estimate is only an upper bound.
	Intersection bool
}

// Validate returns an error unless s describes a filter that can exist.
func (s Spec) Validate() error {
	if s.Rate != 0 {
		if err := checkRate(s.Rate); err != nil {
			return err
		}
	}
	return s.Params.Validate()
}

// Merge returns the Spec of the union of filters with s and t: the smaller rate,
// and the Intersection flag of either, so that the order does not matter.
func (s Spec) Merge(t Spec) (Spec, error) {
	if err := s.merge(&t); err != nil {
		return Spec{}, err
	}
	return s, nil
}

// merge works in place, because copying Specs about takes as long as an OR of 2 KiB.
func (s *Spec) merge(t *Spec) error {
	if s.Params != t.Params {
		return s.Match(t.Params)
	}
	if s.Rate == 0 || t.Rate != 0 && t.Rate < s.Rate {
		s.Rate = t.Rate
	}
	s.Intersection = s.Intersection || t.Intersection
	return nil
}
