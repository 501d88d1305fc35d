package keyfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/umbel/umbel/core/keys"
)

// A header is sought among this many rows and bytes at the start of a file.
const (
	headerRows  = 100
	headerBytes = 1 << 20
)

// columns is the choice of a column, before any file is seen.
type columns struct {
	name      string // or "", if the choice is by number
	number    int
	delimiter byte // or 0, to go by each file's name
}

func newColumns(column, delimiter string) (*columns, error) {
	if column == "" && delimiter == "" {
		return nil, nil
	}
	c := &columns{name: strings.TrimSpace(column)}
	if c.name == "" {
		return nil, errors.New("choose the column that holds the keys, by its name or its number from 1")
	}
	if number, err := strconv.Atoi(c.name); err == nil {
		if number < 1 {
			return nil, fmt.Errorf("there is no column %d: the first is 1", number)
		}
		c.name, c.number = "", number
	}
	switch {
	case delimiter == "":
	case delimiter == `\t` || strings.EqualFold(delimiter, "tab"):
		c.delimiter = '\t'
	case len(delimiter) == 1 && delimiter[0] < utf8.RuneSelf && !strings.ContainsAny(delimiter, "\x00\r\n\""):
		c.delimiter = delimiter[0]
	default:
		return nil, fmt.Errorf("the delimiter %q is not \"tab\" or one ASCII character other than a quote or line end", delimiter)
	}
	return c, nil
}

var tabbedName = regexp.MustCompile(`(?i)\.(tsv|tab)(\.gz|\.zst)?$`)

// locate finds the column in one file, and moves t past the header. It returns what it passed.
func (c *columns) locate(name string, t *text) (column keys.Column, passed []byte, err error) {
	column = keys.Column{Delimiter: c.delimiter, Index: c.number - 1}
	if c.delimiter == 0 {
		if column.Delimiter = ','; tabbedName.MatchString(name) {
			column.Delimiter = '\t'
		}
	}
	top := newTop(t.Reader, column.Delimiter)
	var end int64
	if c.name != "" {
		end, err = c.findHeader(top, &column)
	} else if c.delimiter == 0 {
		err = checkDelimiter(top.next().fields, column.Delimiter)
	}
	t.Reader = io.MultiReader(bytes.NewReader(top.seen[end:]), top.source)
	t.skipped += end
	return column, top.seen[:end], err
}

// findHeader takes the first row that has the name, and returns the offset past it.
func (c *columns) findHeader(top *top, column *keys.Column) (end int64, err error) {
	var above []row
	header := top.next()
	for ; header.fields != nil && c.matches(header.fields) == nil && len(above) < headerRows-1; header = top.next() {
		above = append(above, header)
	}
	matches := c.matches(header.fields)
	switch {
	case header.fields == nil && (top.failed || above == nil && len(top.seen) < headerBytes):
		column.Index = 0 // the next read returns the error, or the file has no rows
		return int64(len(top.seen)), nil
	case matches == nil:
		return 0, c.notFound(above, column.Delimiter)
	case header.continues(above):
		return 0, fmt.Errorf("no column is named %q: the header has %s; line %d has the name, but looks like one more row of data",
			c.name, likeliestHeader(above), header.line)
	case header.filled == 1:
		// A title can be the very name of the column.
		if next := top.next(); next.filled > 1 && c.matches(next.fields) != nil {
			header, matches = next, c.matches(next.fields)
		}
	}
	if len(matches) > 1 {
		return 0, fmt.Errorf("columns %d and %d are both named %q; choose one by its number", matches[0]+1, matches[1]+1, c.name)
	}
	column.Index, column.Fields = matches[0], len(header.fields)
	return header.end, nil
}

// matches returns the fields that have the name. Case decides only among several.
func (c *columns) matches(row []string) []int {
	var exact, loose []int
	for i, field := range row {
		if field = strings.TrimSpace(field); field == c.name {
			exact = append(exact, i)
		} else if strings.EqualFold(field, c.name) {
			loose = append(loose, i)
		}
	}
	if exact != nil {
		return exact
	}
	return loose
}
