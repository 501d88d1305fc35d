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
	holding bool         // some sink can put them off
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

// A stretch is the lines that end in one block of an input, or in a few if it is lengthened.
type stretch struct {
	in       *input
	block    int64           // the number of its last block
	mayCut   <-chan struct{} // closed when the block before has been cut; nil for the first
	cut      chan struct{}
	first    chan struct{} // gets a value when all stretches before it, in any input, are finished
	finished bool

	lines   uint64
	err     error // the input's
	sinkErr error // one that is no fault of the input
}

func (st *stretch) failed() bool { return st.err != nil || st.sinkErr != nil }

func newScan(source *Source, sinks []keys.Sink) *scan {
	return &scan{
		Source:  source,
		ordered: slices.ContainsFunc(sinks, is[keys.OrderedSink]),
		holding: slices.ContainsFunc(sinks, is[keys.HoldingSink]),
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
	st := &stretch{in: in}
	st.takeBlock()
	if in.pending = append(in.pending, st); s.ordered {
		st.first = make(chan struct{}, 1)
		s.advance()
	}
	return st
}

// lengthen gives st the block after its last, if that is free and st would have to wait for its commit.
func (s *scan) lengthen(st *stretch) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	ok := s.wanted(st.in) && st.in.claimed == st.block+1 && len(st.first) == 0
	if ok {
		st.takeBlock()
	}
	return ok
}

func (st *stretch) takeBlock() {
	st.block, st.mayCut, st.cut = st.in.claimed, st.in.lastCut, make(chan struct{})
	st.in.claimed, st.in.lastCut = st.block+1, st.cut
}

func (s *scan) wanted(in *input) bool { return !in.spent && in.index < s.limit }

// choose keeps a worker with its input to the end, so that every input is always served.
// Then it takes a new file, since only one worker at a time can decompress each, unless
// it would only wait there for the commits of those before.
func (s *scan) choose(previous *input) *input {
	if previous != nil && s.wanted(previous) {
		return previous
	}
	more := s.next < s.limit
	if more && !s.ordered {
		return s.begin()
	}
	var least *input
	for _, in := range s.active {
		alone := in.small(s.block) || more && s.holding && in.regular() && namedAsArchive(in.name)
		if s.wanted(in) && !alone && (least == nil || len(in.pending) < len(least.pending)) {
			least = in
		}
	}
	if least == nil && more {
		return s.begin()
	}
	return least
}

func (s *scan) begin() *input {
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
	if st.finished = true; st.failed() {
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
	if in.err = st.sinkErr; in.err == nil && st.err != nil {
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

func is[T any](sink keys.Sink) bool {
	_, ok := sink.(T)
	return ok
}
