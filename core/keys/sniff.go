package keys

import (
	"bytes"
	"errors"
)

// HeadSize is the number of bytes at the start of a file that [Sniff] looks at.
const HeadSize = 512

// mark is the byte order mark in UTF-8.
const mark = "\xef\xbb\xbf"

const (
	unpack = "; unpack it first"
	export = "; export the keys as text or CSV"
	resave = "; save it as UTF-8"
)

// signatures holds only beginnings that no list of keys would have.
var signatures = [...]struct{ prefix, what string }{
	{"\x89UMBEL", "an Umbel filter, not a list of keys"},
	{"PK\x03\x04", "a zip archive or an .xlsx workbook; unpack it, or export the keys as CSV"},
	{"\x1f\x8b", "compressed with gzip" + unpack},
	{"\x28\xb5\x2f\xfd", "compressed with zstd" + unpack},
	{"\xfd7zXZ\x00", "compressed with xz" + unpack},
	{"\x04\x22\x4d\x18", "compressed with lz4" + unpack},
	{"\xff\x06\x00\x00sNaPpY", "compressed with Snappy" + unpack},
	{"7z\xbc\xaf\x27\x1c", "a 7z archive" + unpack},
	{"Rar!\x1a\x07", "a RAR archive" + unpack},
	{"PAR1\x15", "Parquet" + export},
	{"Obj\x01", "Avro" + export},
	{"ARROW1\x00", "Arrow" + export},
	{"SQLite format 3\x00", "an SQLite database" + export},
	{"\xd0\xcf\x11\xe0\xa1\xb1", "an .xls workbook or another Office document" + export},
	{"%PDF-1.", "a PDF document" + export},
	{"{\\rtf1", "rich text" + export},
	{"\xff\xfe\x00\x00", "UTF-32" + resave},
	{"\x00\x00\xfe\xff", "UTF-32" + resave},
	{"\xff\xfe", "UTF-16" + resave},
	{"\xfe\xff", "UTF-16" + resave},
}

// Sniff looks at the start of a file, and returns the length of its UTF-8 byte order mark.
// If the file is surely not lines of keys, the error says what it is. Archives and UTF-16
// are among those: a caller that reads them sniffs what they decode to.
func Sniff(head []byte) (skip int, err error) {
	if what := identify(head[:min(len(head), HeadSize)]); what != "" {
		return 0, errors.New("the file is " + what)
	}
	if hasPrefix(head, mark) {
		return len(mark), nil
	}
	return 0, nil
}

func identify(head []byte) string {
	for _, s := range signatures {
		if hasPrefix(head, s.prefix) {
			return s.what
		}
	}
	line, ended := head, false
	if i := bytes.IndexAny(head, "\r\n"); i >= 0 {
		line, ended = head[:i], true
	}
	switch {
	case len(head) > 4 && hasPrefix(head, "BZh") && hasPrefix(head[4:], "1AY&SY"):
		return "compressed with bzip2" + unpack
	case len(head) > 257 && hasPrefix(head[257:], "ustar") && head[99] == 0:
		return "a tar archive" + unpack
	case bytes.IndexByte(head, 0) < 0:
		return "" // all that follow have NULs
	case isUTF16(head, 0) || isUTF16(head, 1):
		return "UTF-16 without a byte order mark" + resave
	case len(head) >= 14 && head[0] <= 1 && head[2] == 0, bytes.Contains(line, []byte{0, 0}):
		// The first is how the filters of Guava, Spark and bits-and-blooms begin.
		return "binary data, such as a filter, not a list of keys"
	case !ended && bytes.Count(line, []byte{0}) > 1:
		return "separated by NUL bytes; put each key on a line of its own"
	}
	return ""
}

// isUTF16 reports whether head reads as UTF-16 whose low bytes are at the given offset:
// either all of it is Latin, or its line ends are whole code units.
func isUTF16(head []byte, low int) bool {
	var latin, ends int
	for i := 0; i+1 < len(head); i += 2 {
		switch lo, hi := head[i+low], head[i+1-low]; {
		case lo == 0 && (hi == 0 || hi == '\n'):
			return false
		case hi == 0 && lo == '\n':
			ends++
			latin++
		case hi == 0:
			latin++
		}
	}
	return latin >= 2 && latin == len(head)/2 || ends >= 2 && 2*ends > bytes.Count(head, []byte{'\n'})
}
