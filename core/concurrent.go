package core

import (
	"sync/atomic"

	"github.com/umbel/umbel/core/internal/digest"
	"github.com/umbel/umbel/core/internal/kernel"
)

// Concurrent is a filter that any number of goroutines may add to and check at once,
// without locks.
//
// Once an add has returned, every check or snapshot that starts later finds the key.
// A check that overlaps the add may go either way. No add is ever lost: the bits end
// as if the keys had been added one by one.
type Concurrent struct{ f *Filter }

// NewConcurrent takes over f, which must not be used directly afterwards.
func NewConcurrent(f *Filter) *Concurrent { return &Concurrent{f} }

// Add adds a key given as text.
func (c *Concurrent) Add(key []byte) error {
	var room [digest.MaxWidth]uint64
	return c.add(c.f.hashText(&room, key))
}

// Has reports whether a key given as text may have been added.
func (c *Concurrent) Has(key []byte) (bool, error) {
	var room [digest.MaxWidth]uint64
	return c.has(c.f.hashText(&room, key))
}

// AddString is Add for a string.
func (c *Concurrent) AddString(key string) error { return c.Add(kernel.View(key)) }

// HasString is Has for a string.
func (c *Concurrent) HasString(key string) (bool, error) { return c.Has(kernel.View(key)) }

// AddUint64 adds a key to a filter of [Int64] or [Int32] keys.
func (c *Concurrent) AddUint64(key uint64) error {
	var room [digest.MaxWidth]uint64
	return c.add(c.f.hashInt(&room, key))
}

// HasUint64 reports whether an integer key may have been added.
func (c *Concurrent) HasUint64(key uint64) (bool, error) {
	var room [digest.MaxWidth]uint64
	return c.has(c.f.hashInt(&room, key))
}

// Snapshot returns a copy to save, combine or measure. Adds may go on meanwhile.
func (c *Concurrent) Snapshot() *Filter {
	copied := c.f.blank()
	for i := range copied.words {
		copied.words[i] = atomic.LoadUint64(&c.f.words[i])
	}
	return copied
}

func (c *Concurrent) add(hash []uint64, err error) error {
	if err == nil {
		c.f.layout.AddAtomic(c.f.words, hash)
	}
	return err
}

func (c *Concurrent) has(hash []uint64, err error) (bool, error) {
	return err == nil && c.f.layout.HasAtomic(c.f.words, hash), err
}
