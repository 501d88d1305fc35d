package keys

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/umbel/umbel/core/internal/kernel"
)

const quote = '"'

var (
	errStrayQuote = errors.New("a quote stands inside a field; " +
		"a field that holds quotes must begin and end with one, and double those inside")
	errOpenQuote = errors.New("a quoted field starts here and is never closed")
	errLongQuote = errors.New("a quoted field starts here and is not closed within 64 MiB")
)

// A Column says where the key is in delimited records, quoted as in RFC 4180.
type Column struct {
	Delimiter byte // an ASCII character other than a quote or a line end
	Index     int  // from 0
	// Fields is the number of fields in the header, or 0 if there is none. Text in a
	// further field is an error, since a delimiter too many shifts the columns.
	Fields int
}

// Records delivers one column of each record of text. The last needs no line end.
func (p *Parser) Records(text []byte, c Column) error {
	var (
		n, ends       int
		record, start int // where the record and the field begin
		field         int
		quotes        int // in this field
		key           []byte
	)
	refuse := func(at, n int, reason error) error {
		return p.refuse(text, text[at:], p.keys[:n], p.records[:n], reason)
	}
	for base := 0; base <= len(text); base += kernel.ScanWindow {
		marks := kernel.Active.Separators(&p.marks, text[base:], c.Delimiter, quote)
		if len(text)-base < kernel.ScanWindow {
			marks = append(marks, uint16(len(text)-base))
		}
		for _, mark := range marks {
			at := base + int(mark)
			char := byte(0) // at the end of the text
			if at < len(text) {
				char = text[at]
			}
			if char == quote {
				if quotes&1 == 0 && at != start && text[at-1] != quote {
					return refuse(at, n, errStrayQuote)
				}
				quotes++
				continue
			}
			if char != c.Delimiter && at < len(text) && !endsCRLF(text, at) {
				ends++
			}
			if quotes&1 != 0 {
				continue
			}
			cell := text[start:at]
			if quotes > 0 {
				if text[at-1] != quote {
					return refuse(start+bytes.LastIndexByte(cell, quote), n, errStrayQuote)
				}
				cell = cell[1 : len(cell)-1]
			}
			if field == c.Index {
				if key = cell; quotes > 2 {
					key = p.unquote(cell)
				}
			} else if c.Fields > 0 && field >= c.Fields && !blank(cell) {
				return refuse(record, n, c.tooMany())
			}
			field, start, quotes = field+1, at+1, 0
			if char == c.Delimiter {
				continue
			}

			whole := text[record:at]
			switch {
			case len(whole) == 0 && (at == len(text) || endsCRLF(text, at)):
			case len(whole) > MaxLine:
				return refuse(record, n, errTooLong)
			case field <= c.Index:
				if !blank(bytes.Trim(whole, string(c.Delimiter))) {
					return refuse(record, n, c.tooFew(field))
				}
				p.Empty++
			case ordinary(key) || p.keep(key):
				p.keys[n], p.records[n] = key, whole
				if n++; n == MaxBatch {
					if err := p.deliver(text, p.keys[:], p.records[:]); err != nil {
						return err
					}
					n = 0
				}
			}
			record, field = start, 0
		}
	}
	if quotes > 0 && len(text)-record > MaxLine {
		return refuse(start, n, errLongQuote)
	} else if quotes > 0 {
		return refuse(start, n, errOpenQuote)
	}
	err := p.deliver(text, p.keys[:n], p.records[:n])
	p.Line += uint64(ends)
	return err
}

// unquote returns cell with each pair of quotes made one.
func (p *Parser) unquote(cell []byte) []byte {
	from := len(p.unquoted)
	for i := bytes.IndexByte(cell, quote); i >= 0; i = bytes.IndexByte(cell, quote) {
		p.unquoted, cell = append(p.unquoted, cell[:i+1]...), cell[i+2:]
	}
	p.unquoted = append(p.unquoted, cell...)
	return p.unquoted[from:]
}

func blank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func (c Column) tooFew(fields int) error {
	return errors.New("there is no column " + strconv.Itoa(c.Index+1) + ": split at " +
		strconv.QuoteRune(rune(c.Delimiter)) + ", the record ends after column " + strconv.Itoa(fields))
}

func (c Column) tooMany() error {
	return errors.New("the record has more fields than the header's " + strconv.Itoa(c.Fields) +
		"; a field that holds " + strconv.QuoteRune(rune(c.Delimiter)) + " must be quoted")
}
