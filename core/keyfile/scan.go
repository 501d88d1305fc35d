package keyfile

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/umbel/umbel/core/keys"
)

// A scan shares the inputs out among workers, a stretch at a time, and puts the
// outcomes back in order.
//
// Each worker reads its own block, so that the bytes are in its own cache. The stretches
// of an input then take turns at its cutter, which carries the unfinished line from each
// block to the next, and go on to parse side by side.
type scan struct {
	*Source
	ordered bool         // some sink has commits
	read    atomic.Int64 // bytes of input

	mu      sync.Mutex
	next    int      // the first file that no worker has taken
	limit   int      // files from here on no longer matter, because of an error
	active  []*input // from the first that is not finished
	counts  keys.Counts
	outcome chan error

	// Workers share calling while they call sinks. That lets the scan end with
	// no sink in a call, but without waiting for a read from a pipe.
	calling sync.RWMutex
	stopped chan struct{}
}

// A stretch is the lines that end in one block of an input.
type stretch struct {
	in       *input
	number   int64
	mayCut   <-chan struct{} // closed when the stretch before has been cut; nil for the first
	cut      chan struct{}
	first    chan struct{} // gets a value when all stretches before it, in any input, are finished
	finished bool

	lines   uint64
	err     error // the input's
	sinkErr error // one that is no fault of the input
}

func newScan(source *Source, sinks []keys.Sink) *scan {
	return &scan{
		Source:  source,
		ordered: slices.ContainsFunc(sinks, func(s keys.Sink) bool { _, ok := s.(keys.OrderedSink); return ok }),
		limit:   len(source.files),
		outcome: make(chan error, 1),
		stopped: make(chan struct{}),
	}
}

func (s *scan) run(ctx context.Context, sinks []keys.Sink) (err error) {
	if err := ctx.Err(); err != nil || len(s.files) == 0 {
		return err
	}
	for _, sink := range sinks {
		go newWorker(s, sink).work()
	}
	select {
	case err = <-s.outcome:
	case <-ctx.Done():
		err = ctx.Err()
	}
	s.stop()
	return err
}

func (s *scan) stop() {
	s.mu.Lock()
	s.limit = 0
	close(s.stopped)
	for _, in := range s.active {
		if isClosed(in.opened) {
			in.close()
		}
	}
	s.mu.Unlock()
	s.calling.Lock()
	defer s.calling.Unlock()
}

// claim returns a stretch for a worker whose last was in previous, or nil if none is left.
func (s *scan) claim(previous *input) *stretch {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.choose(previous)
	if in == nil {
		return nil
	}
	st := &stretch{in: in, number: in.claimed, mayCut: in.lastCut, cut: make(chan struct{})}
	in.claimed, in.lastCut, in.pending = in.claimed+1, st.cut, append(in.pending, st)
	if s.ordered {
		st.first = make(chan struct{}, 1)
		s.advance()
	}
	return st
}

// choose keeps a worker with its input to the end, so that every input is always served.
// After that, a new file is best, since only one worker at a time can decompress each.
// But where commits are ordered, a worker there would wait for all files before it.
func (s *scan) choose(previous *input) *input {
	wanted := func(in *input) bool { return !in.spent && in.index < s.limit }
	if previous != nil && wanted(previous) {
		return previous
	}
	if s.ordered || s.next >= s.limit {
		var least *input
		for _, in := range s.active {
			if wanted(in) && !in.small(s.block) && (least == nil || len(in.pending) < len(least.pending)) {
				least = in
			}
		}
		if least != nil || s.next >= s.limit {
			return least
		}
	}
	in := &input{file: &s.files[s.next], index: s.next, opened: make(chan struct{})}
	s.next++
	s.active = append(s.active, in)
	return in
}

// spend records that no stretch of in lies beyond those given out.
func (s *scan) spend(in *input) {
	s.mu.Lock()
	defer s.mu.Unlock()
	in.spent = true
}

// finish records the outcome of a stretch.
func (s *scan) finish(st *stretch, counts keys.Counts) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.Add(counts)
	in := st.in
	if st.finished = true; st.err != nil || st.sinkErr != nil {
		s.limit = min(s.limit, in.index)
	}
	for in.err == nil && len(in.pending) > 0 && in.pending[0].finished {
		in.settle(in.pending[0])
		in.pending = in.pending[1:]
	}
	s.advance()
}

// settle takes in the outcome of the first pending stretch.
func (in *input) settle(st *stretch) {
	if bad, ok := errors.AsType[*keys.LineError](st.err); ok {
		bad.Line += in.header + in.lines
	}
	in.lines += st.lines
	if in.err = st.sinkErr; st.err != nil {
		in.err = named(in.name, st.err)
	}
}

// advance drops the finished inputs at the front, and tells whoever waits on what is there now.
func (s *scan) advance() {
	for ; len(s.active) > 0; s.active = s.active[1:] {
		switch in := s.active[0]; {
		case in.err != nil:
			offer(s.outcome, in.err)
			return
		case len(in.pending) > 0:
			offer(in.pending[0].first, struct{}{})
			return
		case !in.spent:
			return
		}
	}
	if s.next == len(s.files) {
		offer(s.outcome, nil)
	}
}

// offer sends value unless c is full or nil.
func offer[T any](c chan T, value T) {
	select {
	case c <- value:
	default:
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
