package keyfile

import (
	"bytes"
	"io"
	"math"
	"os"
	"sync/atomic"

	"github.com/umbel/umbel/core/keys"
)

// blockSize is the number of bytes in a stretch. They should stay in the processor's
// own cache from when they are read until they are hashed.
const blockSize = 256 << 10

// An input is a file during one scan.
type input struct {
	*file
	index int

	// The first stretch sets these, and then closes opened.
	opened chan struct{}
	handle *os.File // nil if standard input is some other reader
	text   text
	direct bool // any block of text can be read at any time
	column keys.Column
	header uint64 // the line ends before text

	// These belong to the stretch whose turn it is to cut.
	cutter keys.Cutter
	ended  bool

	// These are guarded by the scan's mutex.
	claimed int64         // blocks given out
	spent   bool          // there are no more to give out
	lastCut chan struct{} // that of the latest stretch
	pending []*stretch    // from the first that is not finished
	lines   uint64        // the line ends in the stretches before those
	err     error
}

// small reports whether one worker had best read all of the input.
func (in *input) small(block int) bool { return in.regular() && in.size() <= int64(block) }

// open reads as far as the first key. It adds the bytes that it reads to progress.
func (in *input) open(columns *columns, progress *atomic.Int64) (err error) {
	defer close(in.opened)
	r := in.stdin
	if r == nil {
		if in.handle, err = os.Open(in.name); err != nil {
			return err
		}
		r = in.handle
	}
	in.handle, _ = r.(*os.File)
	if in.regular() {
		// Past the size, so that a file that hides its size is not taken for empty.
		r = io.NewSectionReader(in.handle, in.start, math.MaxInt64-in.start)
	} else if in.handle != nil {
		widenPipe(in.handle)
	}
	counted := &meter{Reader: r, total: progress}
	text, err := decode(in.name, counted)
	if err == nil && columns != nil {
		var header []byte
		in.column, header, err = columns.locate(in.name, &text)
		in.header, in.cutter.Quotes = keys.CountLines(header), true
		if bytes.HasSuffix(header, []byte("\r")) {
			in.cutter.Cut([]byte("\r"), new([]byte)) // so that it expects the rest of a CRLF
		}
	}
	if err != nil {
		return err
	}
	if in.regular() && counted.n > in.size() {
		return errChanged
	}
	in.text, in.direct = text, in.regular() && !text.decoded
	if in.direct {
		progress.Add(text.skipped - counted.n) // what was read ahead will be read again
	}
	return nil
}

// close may be called during a read, and ends one that is blocked on a named pipe.
func (in *input) close() {
	if in.stdin == nil && in.handle != nil {
		in.handle.Close()
	}
}

// readAt reads block number i of a direct input. With the last, it returns io.EOF.
func (in *input) readAt(room []byte, i int64) ([]byte, error) {
	from := in.text.skipped + i*int64(len(room))
	left := max(0, in.size()-from)
	block := room[:min(int64(len(room)), left)]
	if _, err := in.handle.ReadAt(block, in.start+from); err == io.EOF {
		return nil, errChanged
	} else if err != nil {
		return nil, err
	}
	if left <= int64(len(room)) {
		return block, io.EOF
	}
	return block, nil
}

// readNext reads the next block. From a pipe it takes what has arrived, and waits for no more.
func (in *input) readNext(room []byte) (_ []byte, err error) {
	n := 0
	for err == nil && n < len(room) && (n == 0 || in.regular()) {
		var more int
		more, err = in.text.Read(room[n:])
		n += more
	}
	return room[:n], err
}

// A meter counts the bytes read through it.
type meter struct {
	io.Reader
	n     int64
	total *atomic.Int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.n += int64(n)
	m.total.Add(int64(n))
	return n, err
}
