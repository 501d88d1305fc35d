package keys

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/internal/kernel"
)

// MaxLine is the length of the longest line or record, without its line end.
const MaxLine = 64 << 20

var errTooLong = errors.New("the line is longer than 64 MiB")

// A LineError is a line that cannot be read, or whose key a sink refused.
type LineError struct {
	Line uint64 // from 1
	Err  error
}

func (e *LineError) Error() string {
	return "line " + strconv.FormatUint(e.Line, 10) + ": " + e.Err.Error()
}

func (e *LineError) Unwrap() error { return e.Err }

// Counts says what was read.
type Counts struct {
	Keys   uint64 // keys delivered
	Spaced uint64 // those with white space around them, unless it is to be trimmed
	Marked uint64 // those that start with a byte order mark, as happens where files were joined
	Empty  uint64 // lines and records skipped because they hold no key
}

// Add adds other's counts to c.
func (c *Counts) Add(other Counts) {
	c.Keys += other.Keys
	c.Spaced += other.Spaced
	c.Marked += other.Marked
	c.Empty += other.Empty
}

// A Parser gives a sink the keys in whole lines of text. Lines end in LF, CRLF or CR,
// and empty ones are skipped. To read text that is cut anywhere, use a [Splitter].
type Parser struct {
	Sink Sink
	// Trim says that the sink drops white space around keys, so that a key
	// with nothing else is empty. Keys are delivered as they stand.
	Trim bool

	Counts
	// Line is the number of line ends read. Errors count their line from it.
	Line uint64

	batch    Batch
	keys     [MaxBatch][]byte
	records  [MaxBatch][]byte
	unquoted []byte // the batch's keys that had doubled quotes
	marks    kernel.Marks
}

// Lines delivers each line of text as a key. The last needs no line end.
func (p *Parser) Lines(text []byte) error {
	var n, start, ends int
	for base := 0; base < len(text); base += kernel.ScanWindow {
		marks := kernel.Active.LineEnds(&p.marks, text[base:])
		ends += len(marks)
		for _, mark := range marks {
			end := base + int(mark)
			key := text[start:end]
			start = end + 1
			if !ordinary(key) {
				if len(key) > MaxLine {
					return p.refuse(text, key, p.keys[:n], nil, errTooLong)
				}
				if endsCRLF(text, end) {
					ends--
					continue
				}
				if !p.keep(key) {
					continue
				}
			}
			p.keys[n] = key
			if n++; n == MaxBatch {
				if err := p.deliver(text, p.keys[:], nil); err != nil {
					return err
				}
				n = 0
			}
		}
	}
	if key := text[start:]; len(key) > MaxLine {
		return p.refuse(text, key, p.keys[:n], nil, errTooLong)
	} else if len(key) > 0 && p.keep(key) {
		p.keys[n] = key
		n++
	}
	err := p.deliver(text, p.keys[:n], nil)
	p.Line += uint64(ends)
	return err
}

// doubtful has bit 0 set for the bytes that can begin white space or a byte order mark
// in UTF-8, and bit 1 for those that can end white space.
var doubtful = func() (table [256]uint8) {
	for _, space := range "\t\n\v\f\r \u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005" +
		"\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000" {
		text := string(space)
		table[text[0]] |= 1
		table[text[len(text)-1]] |= 2
	}
	table[mark[0]] |= 1
	return table
}()

// ordinary reports whether key is sure to need no closer look.
func ordinary(key []byte) bool {
	return len(key) > 0 && len(key) <= MaxLine && doubtful[key[0]]&1|doubtful[key[len(key)-1]]&2 == 0
}

// keep reports whether key is to be delivered, and counts what is odd about it.
func (p *Parser) keep(key []byte) bool {
	inner := bytes.TrimSpace(key)
	if len(key) == 0 || p.Trim && len(inner) == 0 {
		p.Empty++
		return false
	}
	if !p.Trim && len(inner) < len(key) {
		p.Spaced++
	}
	if hasPrefix(key, mark) {
		p.Marked++
	}
	return true
}

// deliver gives the sink a batch of keys, or of records and their keys, from text.
func (p *Parser) deliver(text []byte, keys, records [][]byte) error {
	if len(keys) == 0 {
		return nil
	}
	p.batch = Batch{Text: keys, Records: records}
	err := p.Sink.Take(&p.batch)
	if err == nil {
		p.Keys += uint64(len(keys))
		p.unquoted = p.unquoted[:0]
		return nil
	}
	if records == nil {
		records = keys
	}
	if bad, ok := errors.AsType[*core.KeyError](err); ok && uint(bad.Index) < uint(len(keys)) {
		return p.errorAt(text, records[bad.Index], err)
	}
	return err
}

// refuse returns the error for a part of text, unless the sink objects to a key before it.
func (p *Parser) refuse(text, part []byte, keys, records [][]byte, reason error) error {
	if err := p.deliver(text, keys, records); err != nil {
		return err
	}
	return p.errorAt(text, part, reason)
}

// errorAt finds the line on which a slice of text starts. Capacities give its offset,
// so that nothing need be recorded for each key.
func (p *Parser) errorAt(text, part []byte, err error) error {
	return &LineError{p.Line + CountLines(text[:cap(text)-cap(part)]) + 1, err}
}

// CountLines returns the number of line ends in text.
func CountLines(text []byte) uint64 {
	return uint64(bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n")))
}

func endsCRLF(text []byte, i int) bool { return i > 0 && text[i] == '\n' && text[i-1] == '\r' }

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
