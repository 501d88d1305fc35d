package bulk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"

	"github.com/umbel/umbel/core/format"
	"github.com/umbel/umbel/core/internal/probe"
)

// A target is one filter of a Checker.
type target struct {
	*Filter
	hasher int
	layout probe.Layout

	fits   bool // in memory
	asked  atomic.Uint64
	load   func() error
	loaded region

	verified []atomic.Uint32 // a bit for each chunk
	mapped   []mmap.MMap     // for each part; nil where it is read instead
}

func newTarget(f *Filter, opt Options, fits bool) *target {
	t := &target{Filter: f, layout: layoutOf(f.spec.Params), fits: fits, mapped: make([]mmap.MMap, len(f.parts))}
	t.verified = make([]atomic.Uint32, ceilDiv(t.chunks(), 32))
	t.load = sync.OnceValue(func() (err error) {
		if t.loaded, err = newRegion(f.spec.Words()); err != nil {
			return fmt.Errorf("%s: cannot allocate memory for the filter: %w", f.name, err)
		}
		return f.readAll(context.Background(), t.loaded.words, opt)
	})
	// Mapped pages count as resident, though the system may drop them at will.
	if !fits && opt.Memory == 0 {
		for i, p := range f.parts {
			_ = p.withFile(func(file *os.File) (err error) { // a part that cannot be mapped is read
				t.mapped[i], err = mmap.Map(file, mmap.RDONLY, 0)
				return err
			})
		}
	}
	return t
}

func (t *target) chunks() uint64 { return ceilDiv(t.spec.Words(), format.ChunkWords) }

func (t *target) close() {
	if t.loaded.words != nil {
		t.loaded.free()
	}
	for _, m := range t.mapped {
		if m != nil {
			_ = m.Unmap()
		}
	}
}

func (t *target) check(hashes []uint64, found []bool, s *scratch) error {
	// Each early lookup verifies a chunk, so this many have cost about as much as a load.
	if !t.fits || t.asked.Load() < t.chunks() && t.asked.Add(uint64(len(found))) < t.chunks() {
		return t.checkOnDisk(hashes, found, s)
	}
	if err := t.load(); err != nil {
		return err
	}
	t.layout.HasAll(t.loaded.words, hashes, found)
	return nil
}

// scratch is one goroutine's memory for lookups on disk.
type scratch struct {
	chunk []uint64
	// The last bytes read. In the line layout, they answer all of a key's probes.
	read   [64]byte
	part   *part
	offset int64
}

func (t *target) checkOnDisk(hashes []uint64, found []bool, s *scratch) (err error) {
	// Reading a mapping faults if the file has been cut short, or the disk fails.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			if _, fault := r.(interface{ Addr() uintptr }); !fault {
				panic(r)
			}
			err = fmt.Errorf("%s: the filter shrank or became unreadable while it was in use", t.name)
		}
	}()
	width := t.layout.Width()
	for key := range found {
		found[key] = true
		for i := 0; i < t.spec.K && found[key]; i++ {
			if found[key], err = t.bit(t.layout.Position(hashes[key*width:], i), s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *target) bit(position uint64, s *scratch) (bool, error) {
	if chunk := position / 64 / format.ChunkWords; t.verified[chunk/32].Load()>>(chunk%32)&1 == 0 {
		if err := t.verify(chunk, s); err != nil {
			return false, err
		}
	}
	i := t.partAt(position / 64)
	p := t.parts[i]
	offset, mask := p.Locate(position)
	if t.mapped[i] != nil {
		return t.mapped[i][offset]&mask != 0, nil
	}
	if start := offset &^ 63; s.part != p || s.offset != start {
		s.part = nil
		if n, err := p.ReadAt(s.read[:], start); int64(n) < min(64, p.size-start) {
			if errors.Is(err, io.EOF) {
				err = errors.New("the filter shrank while it was in use")
			}
			return false, p.explain(err)
		}
		s.part, s.offset = p, start
	}
	return s.read[offset%64]&mask != 0, nil
}

func (t *target) verify(chunk uint64, s *scratch) error {
	if s.chunk == nil {
		s.chunk = make([]uint64, format.ChunkWords)
	}
	from := chunk * format.ChunkWords
	if err := t.read(s.chunk[:min(format.ChunkWords, t.spec.Words()-from)], from); err != nil {
		return err
	}
	t.verified[chunk/32].Or(1 << (chunk % 32))
	return nil
}
