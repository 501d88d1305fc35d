package keyfile

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/umbel/umbel/core/keys"
)

// A row is a record at the top of a file, where the header may be.
type row struct {
	fields []string
	filled int    // the fields that are not blank
	end    int64  // the offset past its line end
	line   uint64 // its last line
}

// continues reports whether r carries on a table in the rows above it. A title is narrower
// than its table, or has a blank line under it, or is at least only a few cells.
func (r row) continues(above []row) bool {
	const few = 3
	cells, line := 0, r.line
	for _, upper := range slices.Backward(above) {
		if upper.line != line-1 || upper.filled < r.filled {
			break
		}
		cells, line = cells+upper.filled, upper.line
	}
	return cells > few
}

// top reads the first rows of a file, and keeps their bytes. It forgives stray quotes,
// since a title is not bound by the rules of CSV.
type top struct {
	source io.Reader
	seen   []byte
	failed bool
	rows   *csv.Reader
	end    int64  // of the latest row
	lines  uint64 // up to there
}

func newTop(source io.Reader, delimiter byte) *top {
	t := &top{source: source}
	t.rows = csv.NewReader(io.LimitReader(t, headerBytes))
	t.rows.Comma, t.rows.LazyQuotes, t.rows.FieldsPerRecord = rune(delimiter), true, -1
	return t
}

// Read feeds the CSV reader, which does not take CR for a line end.
func (t *top) Read(p []byte) (int, error) {
	n, err := t.source.Read(p)
	if t.seen = append(t.seen, p[:n]...); err != nil {
		t.source, t.failed = ended{err}, err != io.EOF
	}
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	return n, err
}

// next returns the next row that is not blank, or one with no fields.
func (t *top) next() (r row) {
	for r.filled == 0 {
		fields, err := t.rows.Read()
		if r.end = t.rows.InputOffset(); err != nil || r.end >= headerBytes {
			return row{}
		}
		r.fields = fields
		for _, field := range fields {
			if strings.TrimSpace(field) != "" {
				r.filled++
			}
		}
	}
	// A row ends at its CR, so counting from that again keeps a CRLF whole.
	from := max(0, t.end-1)
	t.lines += keys.CountLines(t.seen[from : r.end-1])
	t.end, r.line = r.end, t.lines+1
	return r
}
