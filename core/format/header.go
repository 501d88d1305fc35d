package format

import (
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/umbel/umbel/core"
)

// A Header describes a file: a filter, and the run of its words that the file holds.
// Only a blocked layout can hold less than all of them.
type Header struct {
	core.Spec
	From, To uint64
}

// Whole returns the header of a file that holds all of a filter.
func Whole(spec core.Spec) Header { return Header{Spec: spec, To: spec.Words()} }

// Name returns the name of the format: "umbel", "guava", "spark" or "bits-and-blooms".
func (h Header) Name() string {
	switch h.Layout {
	case core.Guava, core.GuavaLegacy:
		return core.Guava.String()
	case core.Spark, core.SparkV1:
		return core.Spark.String()
	case core.BitsAndBlooms:
		return h.Layout.String()
	default:
		return "umbel"
	}
}

// Size returns the length of the file.
func (h Header) Size() int64 {
	return int64(len(h.marshal())) + int64(8*(h.To-h.From)) + h.sumBytes(h.From, h.To)
}

// CheckWhole returns an error if the file holds one part of a filter, and not all of it.
func (h Header) CheckWhole() error {
	if h.To-h.From == h.Words() {
		return nil
	}
	return invalid("this is one part of a partitioned filter, and lacks the keys of the others; use its directory")
}

func (h Header) marshal() []byte {
	if h.Layout.Foreign() {
		return marshalForeign(h)
	}
	return marshalNative(h)
}

// ReadHeader recognises the format of a stream and reads its header, and perhaps the first word.
func ReadHeader(r io.Reader) (Header, error) {
	h, _, err := readHeader(&peeker{r: r})
	return h, emptyOr(err)
}

// readHeader recognises a format and reads its header.
func readHeader(p *peeker) (h Header, enc encoding, err error) {
	first, err := p.peek(2)
	switch {
	case err != nil && len(p.seen) == 0:
		return h, enc, err
	case err != nil:
		return h, enc, cutShort(err)
	case first[0] == magic[0]:
		h, err = readNative(p)
	case first[0] <= 1:
		h, err = readForeign(p)
	default:
		err = ErrNotAFilter
	}
	if err != nil {
		return h, enc, cutShort(err)
	}
	return h, h.encoding(), nil
}

// checkSpec refuses a header whose parameters make no sense.
func checkSpec(spec core.Spec) error {
	if err := spec.Validate(); err != nil {
		return invalid("the " + Whole(spec).Name() + " header is not valid: " + err.Error())
	}
	return nil
}

// A peeker reads the start of a stream, and no more of it than is asked for.
type peeker struct {
	r    io.Reader
	seen []byte
}

func (p *peeker) peek(n int) ([]byte, error) {
	if have := len(p.seen); have < n {
		p.seen = slices.Grow(p.seen, n-have)
		got, err := io.ReadFull(p.r, p.seen[have:n])
		if p.seen = p.seen[:have+got]; err != nil {
			return nil, err
		}
	}
	return p.seen[:n], nil
}

func wrongLength(h Header, size int64) error {
	figures := "its " + h.Name() + " header implies " + strconv.FormatInt(h.Size(), 10) +
		" bytes, and the file has " + strconv.FormatInt(size, 10)
	if size < h.Size() {
		return invalid("the filter is cut short: " + figures)
	}
	return invalid("the filter is followed by other bytes: " + figures)
}

func emptyOr(err error) error {
	if errors.Is(err, io.EOF) {
		return invalid("the file is empty")
	}
	return err
}
