// Package format turns filters into bytes and back: Umbel's own checksummed format,
// and those of Guava, Spark and bits-and-blooms, byte for byte.
//
// A filter's layout decides the format it is written in, and a file's first bytes
// tell which one it is in. [Write] and [Read] move whole filters. [Create] and [Open]
// work on runs of words, for filters larger than memory.
//
// Other libraries' files do not record a key encoding, so a filter read from one
// needs [core.Filter.SetEncoding] before it takes keys.
package format

import (
	"bytes"
	"errors"
	"io"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/internal/kernel"
)

// ErrInvalid is the kind of every error about the bytes themselves: not a filter,
// cut short, damaged, or from a later version.
var ErrInvalid = errors.New("invalid filter file")

// ErrNotAFilter is the [ErrInvalid] of a file in no known format.
var ErrNotAFilter error = invalid("not a filter file of Umbel, Guava, Spark or bits-and-blooms")

type invalid string

func (e invalid) Error() string { return string(e) }
func (invalid) Unwrap() error   { return ErrInvalid }

// nearMiss is ErrNotAFilter, and why the nearest format does not fit.
type nearMiss string

func (e nearMiss) Error() string { return ErrNotAFilter.Error() + "; " + string(e) }
func (nearMiss) Unwrap() error   { return ErrNotAFilter }

// Write writes f in the format of its layout.
func Write(w io.Writer, f *core.Filter) error {
	h := Whole(f.Spec())
	enc := h.encoding()
	if _, err := w.Write(enc.header); err != nil {
		return err
	}
	var sums []byte
	words := f.Words()
	slab := make([]uint64, min(len(words), ChunkWords))
	for at := 0; at < len(words); at += len(slab) {
		var data []byte
		data, sums = enc.encode(slab[:copy(slab, words[at:])], uint64(at), sums)
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	_, err := w.Write(sums)
	return err
}

// Read reads one filter in any format, and nothing after it.
// It returns io.EOF only if r is empty.
func Read(r io.Reader) (*core.Filter, error) {
	start := &peeker{r: r}
	h, enc, err := readHeader(start)
	if err != nil {
		return nil, err
	}
	if err := h.CheckWhole(); err != nil {
		return nil, err
	}
	// A header can claim any size, so some of the words must arrive before room is made for all.
	body := bytes.NewBuffer(start.seen[len(enc.header):])
	if _, err := io.CopyN(body, r, int64(h.Bytes()/16)-int64(body.Len())); err != nil {
		return nil, cutShort(err)
	}
	f, err := h.New()
	if err != nil {
		return nil, err
	}
	sums := make([]byte, h.sumBytes(h.From, h.To))
	for _, part := range [][]byte{kernel.Bytes(f.Words()), sums} {
		if _, err := io.ReadFull(io.MultiReader(body, r), part); err != nil {
			return nil, cutShort(err)
		}
	}
	if err := enc.decode(f.Words(), 0, sums); err != nil {
		return nil, err
	}
	return f, nil
}

// Unmarshal reads a filter that is all of data.
func Unmarshal(data []byte) (*core.Filter, error) {
	r, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return r.Load()
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return invalid("the filter is cut short")
	}
	return err
}
