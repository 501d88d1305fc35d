package keyfile

import (
	"errors"
	"io"

	"github.com/umbel/umbel/core/keys"
)

// maxHeld is the output, in bytes, at which a sink waits for its commit.
const maxHeld = 512 << 10

var errStopped = errors.New("the scan has ended")

// A worker takes stretches from the input to one sink.
type worker struct {
	*scan
	parser keys.Parser
	room   []byte // for a block
	joined []byte // for the line that began before it
}

func newWorker(s *scan, sink keys.Sink) *worker {
	return &worker{scan: s, parser: keys.Parser{Sink: sink, Trim: s.trim}}
}

func (w *worker) work() {
	for st := w.claim(nil); st != nil; st = w.claim(st.in) {
		w.parser.Counts, w.parser.Line = keys.Counts{}, 0
		w.step(st)
		for !st.failed() && w.mayHold(st) && w.lengthen(st) {
			w.step(st)
		}
		if st.sinkErr == nil {
			st.sinkErr = w.commit(st)
		}
		st.lines = w.parser.Line
		w.finish(st, w.parser.Counts)
	}
}

// fetch reads and cuts the stretch's last block. The pieces are the line that began before it,
// its whole lines, and the input's unended last line. An error stands after them in the input.
func (w *worker) fetch(st *stretch) (pieces [3][]byte, err error) {
	defer close(st.cut)
	in := st.in
	if w.room == nil {
		w.room = make([]byte, w.block)
	}
	if st.block == 0 {
		err = in.open(w.columns, &w.read)
	}
	<-in.opened
	var block []byte
	if in.direct { // read before its turn, beside the other workers
		block, err = in.readAt(w.room, st.block)
		w.read.Add(int64(len(block)))
	}
	if st.mayCut != nil {
		<-st.mayCut
	}
	if in.ended {
		return pieces, nil
	}
	if isClosed(w.stopped) {
		err = errStopped
	} else if err == nil && !in.direct {
		block, err = in.readNext(w.room)
	}
	pieces[0], pieces[1] = in.cutter.Cut(block, &w.joined)
	if err == nil {
		return pieces, nil
	}

	// Every read of the input is over, but for those of stretches past this one.
	in.ended = true
	w.spend(in)
	defer in.close()
	if changed := in.check(in.handle); changed != nil {
		return [3][]byte{}, changed
	}
	if err == io.EOF { //nolint:errorlint // only io.EOF itself is a clean end
		pieces[2], err = in.cutter.Rest(), nil
	}
	return pieces, err
}

// step gives the sink the keys of the stretch's last block.
func (w *worker) step(st *stretch) {
	pieces, readErr := w.fetch(st)
	err := w.call(func() (err error) {
		for i := 0; i < len(pieces) && err == nil; i++ {
			if w.columns == nil {
				err = w.parser.Lines(pieces[i])
			} else if len(pieces[i]) > 0 {
				err = w.parser.Records(pieces[i], st.in.column)
			}
		}
		return err
	})
	if _, ok := errors.AsType[*keys.LineError](err); ok {
		st.err = err
	} else {
		st.err, st.sinkErr = readErr, err
	}
}

// mayHold reports whether the sink's output can wait for another block. It cannot if that
// comes from a pipe, which may be long in bringing it.
func (w *worker) mayHold(st *stretch) bool {
	sink, ok := w.parser.Sink.(keys.HoldingSink)
	if !ok || !st.in.regular() {
		return false
	}
	held := maxHeld
	_ = w.call(func() error { held = sink.Held(); return nil }) // if the scan has ended, the commit says so
	return held < maxHeld
}

// commit waits for the stretch's turn, if the sink is ordered.
func (w *worker) commit(st *stretch) error {
	sink, ok := w.parser.Sink.(keys.OrderedSink)
	if !ok || w.parser.Keys == 0 {
		return nil
	}
	select {
	case <-st.first:
	case <-w.stopped:
	}
	return w.call(sink.Commit)
}

// call runs f, which calls the sink, unless the scan has ended.
func (w *worker) call(f func() error) error {
	w.calling.RLock()
	defer w.calling.RUnlock()
	if isClosed(w.stopped) {
		return errStopped
	}
	return f()
}
