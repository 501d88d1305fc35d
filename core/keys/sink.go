// Package keys turns bytes into batches of keys, and says what a source of keys is.
//
// A [Splitter] reads one file of lines as its bytes arrive. It is made of a [Cutter], which
// finds where whole lines stop, and a [Parser], which gives their keys to a [Sink]. Package
// keyfile runs the same two on many goroutines, so the browser and the command line get the
// same keys from the same file.
package keys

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
// calls Commit, unless the stretch had no keys. Commits happen one at a time, in the order
// of their stretches. The keys before a bad line are committed too.
type OrderedSink interface {
	Sink
	Commit() error
}

// A HoldingSink is an OrderedSink that says how much output awaits its commit. While that
// is little, a source may lengthen the stretch, and so read several archives at once.
type HoldingSink interface {
	OrderedSink
	Held() (bytes int)
}
