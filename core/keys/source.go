// Package keys turns bytes into batches of keys, and says what a source of keys is.
package keys

import "context"

// A Batch is a run of keys. It and all it points to are valid only during the call that delivers it.
// One of Text, Binary and Ints is set.
type Batch struct {
	Text   [][]byte // keys as text, for the filter's encoding to read
	Binary [][]byte // keys that are already encoded; see core.Hasher.Binary
	Ints   []uint64 // integer keys

	// Records holds the whole record of each key in Text, without its line end,
	// if the keys are one column of it. Otherwise it is nil.
	Records [][]byte
}

// MaxBatch is the largest number of keys in a batch.
const MaxBatch = 1024

// Len returns the number of keys.
func (b *Batch) Len() int { return len(b.Text) + len(b.Binary) + len(b.Ints) }

// A Sink receives keys on one goroutine.
type Sink interface {
	// Take receives a batch. If it returns a *core.KeyError, the source says where that key stands.
	Take(b *Batch) error
}

// An OrderedSink is a Sink that has output to write in the order of the input.
//
// A source gives each sink a stretch of the input at a time, of bounded size, and then
// calls Commit. Commits happen one at a time, in the order of their stretches.
type OrderedSink interface {
	Sink
	Commit() error
}

// A Source delivers keys.
type Source interface {
	// Scan gives every key to one of the sinks, each on a goroutine of its own. It stops at
	// the first error, and when ctx ends. No sink is called after it returns.
	Scan(ctx context.Context, sinks []Sink) error
	// Repeatable reports whether another Scan would deliver the same keys.
	Repeatable() bool
}
