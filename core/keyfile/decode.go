package keyfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/umbel/umbel/core/keys"
)

const (
	// maxWindow is the largest zstd window, as in the zstd program by default.
	maxWindow = 128 << 20
	// readAhead is the size of the buffer under a decoder.
	readAhead = 64 << 10
)

// A text is a file's content as UTF-8, or whatever 8-bit encoding it has.
type text struct {
	io.Reader
	decoded bool  // its bytes are not the file's
	skipped int64 // the bytes before its start: a byte order mark and a header
}

// decode takes off the compression, the UTF-16 and the byte order mark that r has.
func decode(name string, r io.Reader) (t text, err error) {
	head, r := peek(r)
	if format := compression(name, head); format != "" {
		head, r = peek(unpack(format, r))
		t.decoded = true
	}
	if order, ok := utf16Order(head); ok {
		decoder := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder()
		head, r = peek(decoder.Reader(bufio.NewReaderSize(r, readAhead)))
		t.decoded = true
	}
	skip, err := keys.Sniff(head)
	if err != nil {
		return t, err
	}
	t.Reader = r
	t.skipped, err = io.CopyN(io.Discard, r, int64(skip))
	return t, err
}

// peek returns the start of r, and a reader of all of r. It is content with one line,
// since a pipe may be long in bringing the next.
func peek(r io.Reader) ([]byte, io.Reader) {
	head := make([]byte, 0, keys.HeadSize)
	for len(head) < cap(head) && !bytes.ContainsAny(head, "\r\n") {
		n, err := r.Read(head[len(head):cap(head)])
		if head = head[:len(head)+n]; err != nil {
			r = ended{err}
			break
		}
	}
	return head, io.MultiReader(bytes.NewReader(head), r)
}

// ended stands in for a reader that has returned err. A terminal would wait if asked again.
type ended struct{ err error }

func (e ended) Read([]byte) (int, error) { return 0, e.err }

func utf16Order(head []byte) (_ unicode.Endianness, ok bool) {
	if bytes.HasPrefix(head, []byte("\xfe\xff")) {
		return unicode.BigEndian, true
	}
	const littleEndian, utf32 = "\xff\xfe", "\xff\xfe\x00\x00"
	return unicode.LittleEndian, bytes.HasPrefix(head, []byte(littleEndian)) && !bytes.HasPrefix(head, []byte(utf32))
}

// compression returns "gzip", "zstd" or "". The name counts only for an archive
// that is cut off within its signature, which must not pass for an empty list.
func compression(name string, head []byte) string {
	starts := func(signature, extension string) bool {
		return bytes.HasPrefix(head, []byte(signature)) ||
			strings.HasPrefix(signature, string(head)) && strings.EqualFold(filepath.Ext(name), extension)
	}
	skippable := len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18" // as from pzstd
	switch {
	case starts("\x1f\x8b", ".gz"):
		return "gzip"
	case starts("\x28\xb5\x2f\xfd", ".zst") || skippable:
		return "zstd"
	}
	return ""
}

func namedAsArchive(name string) bool { return compression(name, nil) != "" }

// decoders is what an archive needs. It costs more to make than a small archive does to read.
type decoders struct {
	packed *bufio.Reader
	gzip   gzip.Reader
	zstd   *zstd.Decoder
}

var spareDecoders = sync.Pool{New: func() any { return &decoders{packed: bufio.NewReaderSize(nil, readAhead)} }}

func (d *decoders) start(format string, r io.Reader) (_ io.Reader, err error) {
	d.packed.Reset(r)
	if _, err := d.packed.Peek(4); err != nil {
		return nil, err
	}
	if format == "gzip" {
		return &d.gzip, d.gzip.Reset(d.packed)
	}
	if d.zstd == nil {
		// With a concurrency of 1 it starts no goroutine, and needs no Close.
		d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
	}
	return d.zstd, d.zstd.Reset(d.packed)
}

// An archive reads what all the members of a compressed file hold.
type archive struct {
	format   string
	content  io.Reader
	decoders *decoders
}

func unpack(format string, r io.Reader) io.Reader {
	d := spareDecoders.Get().(*decoders)
	content, err := d.start(format, r)
	if err != nil {
		return ended{explain(format, err)}
	}
	return &archive{format, content, d}
}

func (a *archive) Read(p []byte) (int, error) {
	n, err := a.content.Read(p)
	if err == nil || a.decoders == nil {
		return n, err
	}
	if err != io.EOF { //nolint:errorlint // only io.EOF itself is a clean end
		err = explain(a.format, err)
	}
	spareDecoders.Put(a.decoders)
	a.content, a.decoders = ended{err}, nil
	return n, err
}

func explain(format string, err error) error {
	_, reading := errors.AsType[*fs.PathError](err)
	switch {
	case reading:
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the %s archive is cut short", format)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return errors.New("the zstd archive needs a window of over 128 MiB; pipe it in from `zstd -dc --long=31`")
	}
	return fmt.Errorf("the %s archive is damaged: %w", format, err)
}
