package format

import (
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/internal/kernel"
)

// file knows where each thing lies in a file.
type file struct {
	header Header
	enc    encoding
}

// Header describes the file.
func (f *file) Header() Header { return f.header }

func (f *file) wordOffset(at uint64) int64 {
	return int64(len(f.enc.header)) + 8*int64(at-f.header.From)
}

func (f *file) sumOffset(at uint64) int64 {
	return f.wordOffset(f.header.To) + 8*int64(at/ChunkWords-f.header.From/ChunkWords)
}

func (f *file) checkRun(from, to uint64) error {
	h := f.header
	if from < h.From || to > h.To || from >= to || from != h.From && from%ChunkWords != 0 || to != h.To && to%ChunkWords != 0 {
		return errors.New("format: a run of words must be whole chunks of the file")
	}
	return nil
}

// A Reader reads runs of words from a file. It is safe for concurrent use.
type Reader struct {
	file
	r io.ReaderAt
}

// Open reads the header of a file of the given size, in any format, and checks that the two agree.
func Open(r io.ReaderAt, size int64) (*Reader, error) {
	h, enc, err := readHeader(&peeker{r: io.NewSectionReader(r, 0, size)})
	if err != nil {
		return nil, emptyOr(err)
	}
	if h.Size() != size {
		return nil, wrongLength(h, size)
	}
	return &Reader{file{h, enc}, r}, nil
}

// ReadWords fills words from word at of the filter, and verifies them.
// Each end of the run must be a multiple of [ChunkWords] or an end of the file's words.
func (r *Reader) ReadWords(words []uint64, at uint64) error {
	end := at + uint64(len(words))
	if err := r.checkRun(at, end); err != nil {
		return err
	}
	sums := make([]byte, r.header.sumBytes(at, end))
	if err := r.readAt(kernel.Bytes(words), r.wordOffset(at)); err != nil {
		return err
	}
	if err := r.readAt(sums, r.sumOffset(at)); err != nil {
		return err
	}
	return r.enc.decode(words, at, sums)
}

func (r *Reader) readAt(p []byte, offset int64) error {
	if len(p) == 0 {
		return nil
	}
	if n, err := r.r.ReadAt(p, offset); n < len(p) {
		return cutShort(err)
	}
	return nil
}

// Load reads the whole filter into memory.
func (r *Reader) Load() (*core.Filter, error) {
	if err := r.header.CheckWhole(); err != nil {
		return nil, err
	}
	f, err := r.header.New()
	if err != nil {
		return nil, err
	}
	// In slabs, so that each is verified while it is still in the cache.
	const slab = 4 * ChunkWords
	for at, words := 0, f.Words(); at < len(words); at += slab {
		if err := r.ReadWords(words[at:min(at+slab, len(words))], uint64(at)); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// Locate returns the byte of the file that holds a bit of the filter, and the bit's mask.
// Trust that byte only once ReadWords has verified its chunk.
func (r *Reader) Locate(bit uint64) (offset int64, mask byte) {
	inWord := int64(bit / 8 % 8)
	if r.header.Layout.Foreign() {
		inWord = 7 - inWord
	}
	return r.wordOffset(bit/64) + inWord, 1 << (bit % 8)
}

// Checksum identifies the contents of a file in Umbel's format, without reading its
// words: it is the hash of the chunks' checksums, which themselves cover the header.
func (r *Reader) Checksum() (uint64, error) {
	hash, h := xxh3.New(), r.header
	_, err := io.CopyN(hash, io.NewSectionReader(r.r, r.sumOffset(h.From), h.Size()), h.sumBytes(h.From, h.To))
	return hash.Sum64(), cutShort(err)
}

// A Writer writes runs of words to a file, in any order. It is safe for concurrent use.
type Writer struct {
	file
	w io.WriterAt
}

// Create starts a file. Write each of its words, then call Finish.
func Create(w io.WriterAt, h Header) (*Writer, error) {
	if err := h.Validate(); err != nil {
		return nil, err
	}
	return &Writer{file{h, h.encoding()}, w}, nil
}

// Finish writes the header. It comes last so that a file with words missing is no filter at all.
func (w *Writer) Finish() error {
	_, err := w.w.WriteAt(w.enc.header, 0)
	return err
}

// WriteWords writes a run of words, aligned as for [Reader.ReadWords].
// It leaves them in the file's byte order.
func (w *Writer) WriteWords(words []uint64, at uint64) error {
	if err := w.checkRun(at, at+uint64(len(words))); err != nil {
		return err
	}
	data, sums := w.enc.encode(words, at, nil)
	if _, err := w.w.WriteAt(data, w.wordOffset(at)); err != nil || len(sums) == 0 {
		return err
	}
	_, err := w.w.WriteAt(sums, w.sumOffset(at))
	return err
}
