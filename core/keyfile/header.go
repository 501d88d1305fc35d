package keyfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/umbel/umbel/core/keys"
)

// A header is sought among this many rows and bytes at the start of a file.
const (
	headerRows  = 100
	headerBytes = 4 << 20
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
		err = checkDelimiter(top.next(), column.Delimiter)
	}
	t.Reader = io.MultiReader(bytes.NewReader(top.seen[end:]), top.source)
	t.skipped += end
	return column, top.seen[:end], err
}

// findHeader takes the first row that has the name, and returns the offset past it.
func (c *columns) findHeader(top *top, column *keys.Column) (end int64, err error) {
	var passed [][]string
	for row := top.next(); row != nil && len(passed) < headerRows; row = top.next() {
		matches := c.matches(row)
		if len(matches) == 0 {
			passed = append(passed, row)
			continue
		}
		end = top.rows.InputOffset()
		// A title can be the very name of the column.
		if filled(row) == 1 {
			if next := top.next(); filled(next) > 1 && len(c.matches(next)) > 0 {
				row, matches, end = next, c.matches(next), top.rows.InputOffset()
			}
		}
		if len(matches) > 1 {
			return 0, fmt.Errorf("columns %d and %d are both named %q; choose one by its number", matches[0]+1, matches[1]+1, c.name)
		}
		column.Index, column.Fields = matches[0], len(row)
		return end, nil
	}
	if len(passed) == 0 && len(top.seen) < headerBytes || top.failed {
		column.Index = 0 // the file has no rows, or the next read returns its error
		return int64(len(top.seen)), nil
	}
	return 0, c.notFound(passed, column.Delimiter)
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

// filled returns the number of fields that are not blank.
func filled(row []string) (n int) {
	for _, field := range row {
		if strings.TrimSpace(field) != "" {
			n++
		}
	}
	return n
}

// top reads the first rows of a file, and keeps their bytes. It forgives stray quotes,
// since a title is not bound by the rules of CSV.
type top struct {
	source io.Reader
	seen   []byte
	failed bool
	rows   *csv.Reader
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

// next returns the next row that is not blank, or nil.
func (t *top) next() []string {
	for {
		row, err := t.rows.Read()
		if err != nil || t.rows.InputOffset() >= headerBytes {
			return nil
		}
		if filled(row) > 0 {
			return row
		}
	}
}

// otherDelimiters are those that a file may have in place of the one in use.
var otherDelimiters = []struct{ char, plural, flag string }{
	{";", "semicolons", "';'"},
	{"\t", "tabs", "tab"},
	{",", "commas", "','"},
	{"|", "bars", "'|'"},
	{":", "colons", "':'"},
}

var hashAndCount = regexp.MustCompile(`^[[:xdigit:]]+:[0-9]+$`)

// checkDelimiter looks at the first row of a file whose delimiter is only assumed.
// With a wrong one, column 1 would be the whole line, and nothing else would object.
func checkDelimiter(row []string, assumed byte) error {
	if row == nil {
		return nil
	}
	for _, d := range otherDelimiters {
		likely := strings.Contains(row[0], d.char) && (len(row) == 1 || d.char == ";" || d.char == "\t")
		if likely && d.char[0] != assumed && (d.char != ":" || hashAndCount.MatchString(row[0])) {
			return fmt.Errorf("the first row seems to be separated by %s: give --delimiter %s, or --delimiter %q if %s is one field",
				d.plural, d.flag, assumed, brief(row[0]))
		}
	}
	return nil
}

// notFound lists the likeliest header among rows, and says why the name may be missing.
func (c *columns) notFound(rows [][]string, delimiter byte) error {
	if len(rows) == 0 {
		return fmt.Errorf("no column is named %q: there is no header in the first 4 MiB", c.name)
	}
	header := slices.MaxFunc(rows, func(a, b []string) int { return filled(a) - filled(b) })
	cause := "if there is no header, give the column's number"
	for _, field := range header {
		if name := letters(c.name); name != "" && strings.Contains(letters(field), name) {
			cause = "did you mean " + brief(field) + "?"
			break
		}
	}
	if !utf8.ValidString(strings.Join(header, "")) {
		cause = "it is not UTF-8: save the file as UTF-8"
	}
	if row, advice := c.withOtherDelimiter(rows, delimiter); row != nil {
		header, cause = row, advice
	}
	const most = 30
	var names []string
	for _, field := range header[:min(most, len(header))] {
		names = append(names, brief(field))
	}
	if len(header) > most {
		names = append(names, fmt.Sprintf("and %d more", len(header)-most))
	}
	return fmt.Errorf("no column is named %q: the header has %s; %s", c.name, strings.Join(names, ", "), cause)
}

// withOtherDelimiter returns the first row in which another delimiter would bring out the name.
func (c *columns) withOtherDelimiter(rows [][]string, delimiter byte) (row []string, advice string) {
	for _, row := range rows {
		line := strings.ReplaceAll(strings.Join(row, string(delimiter)), `"`, "")
		for _, d := range otherDelimiters {
			if d.char[0] != delimiter && len(c.matches(strings.Split(line, d.char))) > 0 {
				return row, "it seems to be separated by " + d.plural + ": give --delimiter " + d.flag
			}
		}
	}
	return nil, ""
}

var notLetters = regexp.MustCompile(`[^\pL\pN]+`)

func letters(text string) string { return notLetters.ReplaceAllString(strings.ToLower(text), "") }

// brief quotes text for a message.
func brief(text string) string {
	if utf8.RuneCountInString(text) > 60 {
		return fmt.Sprintf("%.60q...", text)
	}
	return strconv.Quote(text)
}
