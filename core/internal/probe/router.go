package probe

import "math/bits"

// Stripes cuts a run of a filter's words into equal pieces, the last perhaps shorter.
type Stripes struct {
	First, Words uint64 // the run
	Size         uint64 // words in a stripe: a power of two, and whole units
}

// Stripes cuts a run of words into at most limit stripes.
func (l *Layout) Stripes(first, words uint64, limit int) Stripes {
	least := max((words+uint64(limit)-1)/uint64(limit), l.Unit())
	return Stripes{First: first, Words: words, Size: 1 << bits.Len64(least-1)}
}

// Len returns the number of stripes.
func (s Stripes) Len() int { return int((s.Words + s.Size - 1) / s.Size) }

// A Drain takes the marks gathered for a stripe. Unless must is set it may decline,
// by returning false, and will be offered them again with more.
type Drain func(stripe int, marks []uint64, must bool) bool

// A Router sorts marks by stripe, and drops those outside the run. It serves one goroutine.
type Router struct {
	scale, first, units uint64
	shift               uint
	width, step         int
	buckets             []uint64 // 2*step words for each stripe, then for the dropped marks
	fill                []int
	drain               Drain
}

// NewRouter returns a router that offers each stripe's marks to drain when they
// reach step words, a power of two, and insists at twice that.
func (l *Layout) NewRouter(s Stripes, step int, drain Drain) *Router {
	unit := l.Unit()
	return &Router{
		scale: l.scale(), first: s.First / unit, units: (s.Words + unit - 1) / unit,
		shift: uint(bits.TrailingZeros64(s.Size / unit)),
		width: l.MarkWidth(), step: step,
		buckets: make([]uint64, (s.Len()+1)*2*step),
		fill:    make([]int, s.Len()+1),
		drain:   drain,
	}
}

// Route takes marks. They reach the drain by the end of the next Flush.
func (r *Router) Route(marks []uint64) {
	for len(marks) > 0 {
		taken, stripe := r.gather(marks)
		marks = marks[taken:]
		if stripe >= 0 {
			r.offer(stripe, r.fill[stripe] == 2*r.step)
		}
	}
}

// gather sorts marks until a stripe is due, and returns that stripe or -1.
// It makes no calls, so that its variables stay in registers.
func (r *Router) gather(marks []uint64) (taken, due int) {
	buckets, fill, width, step := r.buckets, r.fill, r.width, r.step
	for i := 0; i < len(marks); i += width {
		unit, _ := bits.Mul64(marks[i], r.scale)
		unit -= r.first
		stripe := int(unit >> (r.shift % 64))
		if unit >= r.units {
			stripe = len(fill) - 1
		}
		n := fill[stripe]
		at := stripe*2*step + n
		buckets[at], buckets[at+width-1] = marks[i], marks[i+width-1]
		n += width
		fill[stripe] = n
		if n&(step-1) == 0 {
			return i + width, stripe
		}
	}
	return len(marks), -1
}

// Flush drains every stripe.
func (r *Router) Flush() {
	for stripe, n := range r.fill {
		if n > 0 {
			r.offer(stripe, true)
		}
	}
}

func (r *Router) offer(stripe int, must bool) {
	if stripe == len(r.fill)-1 || r.drain(stripe, r.buckets[stripe*2*r.step:][:r.fill[stripe]], must) {
		r.fill[stripe] = 0
	}
}
