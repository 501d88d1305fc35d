package bulk

import (
	"fmt"
	"slices"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/keys"
)

// A Checker asks several filters at once whether they may hold keys.
//
// It reads only what the keys need, so a first answer from any filter is immediate.
// Once lookups have cost about as much as reading a filter whole, it does that, if
// the filter fits the memory budget. A larger one is mapped or, if the budget was
// given, read as needed. Damage is an error, never an answer.
type Checker struct {
	hashers []*core.Hasher // each distinct one, so that a key is hashed once for filters that share it
	targets []*target
}

// NewChecker prepares the filters, which must stay open until it is closed.
func NewChecker(filters []*Filter, opt Options) (*Checker, error) {
	if err := opt.check(); err != nil {
		return nil, err
	}
	anyKeyed := slices.ContainsFunc(filters, func(f *Filter) bool { return f.spec.Secret != 0 })
	opt.Progress = nil // a load happens in the middle of the caller's own work
	c, room := new(Checker), opt.room()
	for _, f := range filters {
		secret := opt.Secret
		if anyKeyed && f.spec.Secret == 0 {
			secret = nil
		}
		hasher, err := core.NewHasher(f.spec.Params, secret)
		if err != nil {
			_ = c.Close()
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
		t := newTarget(f, opt, f.spec.Bytes() <= room)
		if t.fits {
			room -= f.spec.Bytes()
		}
		if t.hasher = slices.IndexFunc(c.hashers, func(h *core.Hasher) bool { return *h == *hasher }); t.hasher < 0 {
			t.hasher, c.hashers = len(c.hashers), append(c.hashers, hasher)
		}
		c.targets = append(c.targets, t)
	}
	return c, nil
}

// Close releases the checker's memory. No lookup may be under way, or follow.
func (c *Checker) Close() error {
	for _, t := range c.targets {
		t.close()
	}
	c.targets = nil
	return nil
}

// A Lookup is one goroutine's access to a Checker.
type Lookup struct {
	checker *Checker
	hashes  [][]uint64
	found   [][]bool
	scratch scratch
}

// NewLookup returns a Lookup for one goroutine.
func (c *Checker) NewLookup() *Lookup {
	return &Lookup{checker: c, hashes: make([][]uint64, len(c.hashers)), found: make([][]bool, len(c.targets))}
}

// Check returns found, where found[f][k] says whether filter f may hold key k of the batch.
// The result is valid until the next call.
func (l *Lookup) Check(b *keys.Batch) (found [][]bool, err error) {
	for i, hasher := range l.checker.hashers {
		if err := hashBatch(hasher, &l.hashes[i], b); err != nil {
			return nil, err
		}
	}
	for i, t := range l.checker.targets {
		l.found[i] = slices.Grow(l.found[i][:0], b.Len())[:b.Len()]
		if err := t.check(l.hashes[t.hasher], l.found[i], &l.scratch); err != nil {
			return nil, err
		}
	}
	return l.found, nil
}
