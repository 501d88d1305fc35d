package keyfile

import (
	"archive/tar"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/umbel/umbel/core/keys"
)

const bom = "\ufeff"

// A sample is a file, and either its keys or part of its error.
type sample struct {
	name, content string
	file          string
	Options
	keys []string
	err  string
}

// check reads the sample as a file and from a pipe, in blocks of several sizes.
func (c sample) check(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), cmp.Or(c.file, "keys")), c.content)
	for _, block := range []int{1, 2, 7, blockSize} {
		piped := c.Options
		piped.Stdin, piped.StdinName = iotest.DataErrReader(strings.NewReader(c.content)), path
		for _, s := range []*Source{open(t, c.Options, path), open(t, piped)} {
			s.block = block
			got, err := inOrder(s, 3)
			if c.err != "" {
				wantError(t, err, path+": ", c.err)
			} else if err != nil || !slices.Equal(got, c.keys) {
				t.Fatalf("in blocks of %d: got %q, %v; want %q", block, got, err, c.keys)
			} else if done, _ := s.Progress(); done != int64(len(c.content)) {
				t.Fatalf("in blocks of %d: progress ends at %d of %d bytes", block, done, len(c.content))
			}
		}
	}
}

func checkAll(t *testing.T, samples []sample) {
	for _, c := range samples {
		t.Run(c.name, c.check)
	}
}

func TestLinesAsPeopleSaveThem(t *testing.T) {
	abc, world := []string{"a", "b", "c"}, []string{"smørrebrød", "日本語", "🌸"}
	checkAll(t, []sample{
		{name: "empty"},
		{name: "only a mark", content: bom},
		{name: "mark and mixed ends", content: bom + "a\r\nb\nc", keys: abc},
		{name: "CR", content: "a\rb\r\rc\r", keys: abc},
		{name: "empty lines", content: "\n\r\na\n\nb\r\r\nc\n\n", keys: abc},
		{name: "exact bytes", content: "caf\xe9\n \n\"a,b\nx\x00y\n", keys: []string{"caf\xe9", " ", `"a,b`, "x\x00y"}},
		{name: "blank with Trim", content: " \t\n a\n\u00a0\n", Options: Options{Trim: true}, keys: []string{" a"}},
		{name: "UTF-16LE", content: utf16(unicode.LittleEndian, bom+strings.Join(world, "\r\n")), keys: world},
		{name: "UTF-16BE", content: utf16(unicode.BigEndian, bom+lines(world)), keys: world},
		{name: "gzip members", content: gzipped(bom+"a\nb") + gzipped("") + gzipped("\nc"), keys: abc},
		{name: "zstd frames", content: zstded(bom+"a\n") + zstded("b\nc\n"), keys: abc},
		{name: "pzstd", content: "\x50\x2a\x4d\x18\x01\x00\x00\x00x" + zstded(lines(abc)), keys: abc},
		{name: "UTF-16 in gzip", content: gzipped(utf16(unicode.LittleEndian, bom+lines(world))), keys: world},
		{name: "unpacked but named .gz", file: "keys.gz", content: lines(abc), keys: abc},
		{name: "text like a signature", content: "BZh9\nPAR1\n", keys: []string{"BZh9", "PAR1"}},
		{name: "refused key", content: "a\r\n\r\n\rb\n\nbad\nbad\n", err: `line 6: key "bad" is refused`},
	})
}

func TestOtherKindsOfFileAreRefused(t *testing.T) {
	var tarred strings.Builder
	if w := tar.NewWriter(&tarred); w.WriteHeader(&tar.Header{Name: "keys"}) != nil || w.Close() != nil {
		t.Fatal("cannot make the archive")
	}
	samples := []sample{
		{name: "xlsx", content: "PK\x03\x04\x14\x00", err: ".xlsx"},
		{name: "bzip2", content: "BZh91AY&SY\n", err: "bzip2"},
		{name: "Parquet", content: "PAR1\x15\x04", err: "Parquet"},
		{name: "filter", content: "\x89UMBEL\r\n", err: "Umbel filter"},
		{name: "tar.gz", content: gzipped(tarred.String()), err: "tar archive"},
		{name: "gzip twice", content: gzipped(gzipped("a\n")), err: "gzip"},
		{name: "UTF-16LE", content: utf16(unicode.LittleEndian, "ab\r\nc"), err: "without a byte order mark"},
		{name: "UTF-16BE", content: utf16(unicode.BigEndian, "日本\n語\n"), err: "without a byte order mark"},
		{name: "UTF-32", content: "\xff\xfe\x00\x00a\x00\x00\x00", err: "UTF-32"},
		{name: "print0", content: "one\x00three\x00", err: "NUL"},
	}
	filters, _ := filepath.Glob("../format/testdata/foreign/*-utf8.bin")
	if len(filters) == 0 {
		t.Fatal("the other libraries' filters are missing")
	}
	for _, path := range filters {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		samples = append(samples, sample{name: filepath.Base(path), content: string(content), err: "filter"})
	}
	checkAll(t, samples)
}

func TestColumns(t *testing.T) {
	id, second := Options{Column: "id"}, Options{Column: "2"}
	ab := []string{"a", "b"}
	checkAll(t, []sample{
		{name: "empty", Options: id},
		{name: "header alone", Options: id, content: "x,id"},
		{name: "case and space", Options: Options{Column: " Id"}, content: bom + "x, ID \r\n1,a\r\n2,b", keys: ab},
		{name: "case decides", Options: id, content: "ID,id\r1,a\r2,b\r", keys: ab},
		{name: "title", Options: id, content: "5\" disks, 2026\n,\n\nx,id\n1,a\n2,b\n", keys: ab},
		{name: "title like the name", Options: id, content: "ID,\nx,id\n1,a\n2,b\n", keys: ab},
		{name: "title with a comma", Options: id, content: "May 5, 2026\nx,id\n1,a\n2,b\n", keys: ab},
		{name: "details above", Options: id, content: "By,me\r\nOn,Monday\r\n\r\nx,id\r\n1,a\r\n2,b", keys: ab},
		{name: "one column", Options: id, content: "Users\nid\na\n  \nb\n", keys: ab},
		{name: "wrapped header", Options: id, content: "\"x\r\ny\",\"id\"\r\n1,a\r\n2,bad", err: "line 4: "},
		{name: "quotes", Options: second, content: "\"1,\n\",\"a\r\nb\"\n2,\"\"\"c\"\"\"", keys: []string{"a\r\nb", `"c"`}},
		{name: "empty cells", Options: id, content: "x,y,id\n1,,\n,\n \n1,2,a,,\n,,\"\"\n,,b\n", keys: ab},
		{name: "TSV by name", Options: second, file: "x.TSV.gz", content: gzipped("1,0\ta\n2\tb\n"), keys: ab},
		{name: "tab", Options: Options{Column: "2", Delimiter: `\t`}, content: "1\ta\n2\tb\n", keys: ab},
		{name: "hash and count", Options: Options{Column: "1", Delimiter: ":"}, content: "a:3\r\nb:1\r\n", keys: ab},
		{name: "URLs", Options: Options{Column: "1"}, content: "http://a\n", keys: []string{"http://a"}},
		{
			name: "spreadsheet", Options: Options{Column: "id", Delimiter: ";"}, keys: ab,
			content: utf16(unicode.LittleEndian, bom+"sep=;\r\nUsers;\r\n\"price\";\"id\"\r\n1,5;a\r\n2,5;b\r\n"),
		},

		{name: "no such name", Options: id, content: "Users\nx,y\n1,2\n", err: `the header has "x", "y"; if there is no header`},
		{name: "name in the data", Options: id, content: "n,kind\r\n1,mail\r\n2,id\r\n", err: `"n", "kind"; line 3 has the name`},
		{name: "near name", Options: id, content: "x,User ID\n", err: `did you mean "User ID"?`},
		{name: "semicolons", Options: id, content: "\"x\";\"id\"\n1,5;a\n", err: "semicolons: give --delimiter ';'"},
		{name: "Latin-1 header", Options: Options{Column: "clé"}, content: "x,cl\xe9\n", err: "not UTF-8"},
		{name: "two of a name", Options: id, content: "id,x,id\n", err: "columns 1 and 3"},
		{name: "colon forgotten", Options: Options{Column: "1"}, content: "7C4A:24\n", err: "colons"},
		{name: "semicolon forgotten", Options: Options{Column: "1"}, content: "a;1,5\n", err: "semicolons"},
		{name: "short record", Options: id, content: "T\r\nx,id\r\n\"1\r\n\",a\r\n2\r\n", err: "line 5: there is no column 2"},
		{name: "shifted record", Options: id, content: "x,id\nDoe, J,a\n", err: "line 2: the record has more fields"},
		{name: "stray quote", Options: second, content: "1,a\n2,5\" b\n3,c\n", err: "line 2: a quote stands inside"},
		{name: "text after a quote", Options: second, content: "1,a\n2,\"b\"c\n", err: "line 2: a quote stands inside"},
		{name: "open quote", Options: second, content: "1,a\n2,\"b\n3,c\n", err: "line 2: a quoted field starts here"},
		{name: "key before quote", Options: second, content: "1,bad\n2,b\"\n", err: "line 1: key"},
	})
}

// Records of every length put quotes, delimiters and CRLFs across the edges of words, windows and blocks.
func TestColumnsOfAnyLength(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	field := func() string {
		pieces := []string{"k", "é", "key", ",", `"`, "\n", strings.Repeat("x", r.IntN(3000))}[:1+r.IntN(7)]
		text := "k"
		for range r.IntN(8) {
			text += pieces[r.IntN(len(pieces))]
		}
		return text
	}
	var content strings.Builder
	var want []string
	w := csv.NewWriter(&content)
	for i := range 3000 {
		row := []string{field(), field(), field()}
		w.UseCRLF = !strings.Contains(row[1], "\n") && i%2 == 0
		if err := w.Write(row); err != nil {
			t.Fatal(err)
		}
		want = append(want, row[1])
	}
	w.Flush()
	text := content.String()
	for _, block := range []int{509, 5000, blockSize} {
		s := open(t, Options{Stdin: strings.NewReader(text + "1,bad"), Column: "2"})
		s.block = block
		var got []string
		err := s.Scan(t.Context(), []keys.Sink{&collector{watch: func(key string) { got = append(got, key) }}})
		if wantError(t, err, fmt.Sprintf("line %d: ", strings.Count(text, "\n")+1)); !slices.Equal(got, want) {
			t.Errorf("in blocks of %d: got %d keys, or wrong ones", block, len(got))
		}
	}
}

func TestSenselessOptions(t *testing.T) {
	for _, o := range []Options{
		{Column: "0"}, {Column: " "}, {Delimiter: ";"},
		{Column: "1", Delimiter: "::"}, {Column: "1", Delimiter: `"`}, {Column: "1", Delimiter: "§"},
	} {
		if _, err := Open(nil, o); err == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
}

func TestArchiveCutAtAnyLengthIsAnError(t *testing.T) {
	for name, pack := range map[string]func(string) string{"keys.gz": gzipped, "keys.zst": zstded} {
		member := pack(lines(numbered("key-", 50)))
		for n := range 2 * len(member) {
			s := open(t, Options{Stdin: strings.NewReader((member + member)[:n]), StdinName: name})
			if _, err := sorted(s, 2); n != len(member) {
				wantError(t, err, name, "cut short")
			}
		}
		damaged := member[:len(member)-1] + "\xff"
		_, err := sorted(open(t, Options{Stdin: strings.NewReader(damaged)}), 2)
		wantError(t, err, "damaged")
	}
}

func TestReadErrorIsNotTheEnd(t *testing.T) {
	broken := errors.New("broken")
	for _, content := range []string{"", "x,i", "x,id\n1,a", gzipped("x,id\n1,a\n")} {
		for _, column := range []string{"", "id", "2"} {
			stdin := io.MultiReader(strings.NewReader(content), iotest.ErrReader(broken))
			if _, err := sorted(open(t, Options{Stdin: stdin, Column: column}), 2); !errors.Is(err, broken) {
				t.Errorf("after %q, column %q: got %v", content, column, err)
			}
		}
	}
}

func TestLongLines(t *testing.T) {
	longest := strings.Repeat("x", keys.MaxLine)
	read := func(column, before, after string) (*Source, error) {
		stdin := io.MultiReader(strings.NewReader(before), strings.NewReader(longest), strings.NewReader(after))
		s := open(t, Options{Stdin: stdin, Column: column})
		return s, s.Scan(t.Context(), []keys.Sink{discard{}, discard{}})
	}
	for _, column := range []string{"", "1"} {
		if s, err := read(column, "a\n", "\r\nb"); err != nil || s.Report().Keys != 3 {
			t.Errorf("column %q: got %+v, %v", column, s.Report(), err)
		}
		_, err := read(column, "a\n\n", "x\n")
		wantError(t, err, "line 3: the line is longer than 64 MiB")
	}
	_, err := read("1", "a\n\"", longest[:2*blockSize]+`"`)
	wantError(t, err, "line 2: ", "not closed within 64 MiB")
}

type discard struct{}

func (discard) Take(*keys.Batch) error { return nil }

func TestReport(t *testing.T) {
	for column, content := range map[string]string{
		"":   "a \r\n\r\n" + bom + "b\r\n\u00a0c\r\nà\r\n",
		"id": "x,id\r\n1,a \r\n2,\r\n3," + bom + "b\r\n4,\u00a0c\r\n5,à\r\n",
	} {
		s := open(t, Options{Stdin: iotest.OneByteReader(strings.NewReader(content)), Column: column})
		want := Report{Files: 1, Counts: keys.Counts{Keys: 4, Spaced: 2, Marked: 1, Empty: 1}}
		if _, err := sorted(s, 2); err != nil || s.Report() != want {
			t.Errorf("column %q: got %+v, %v", column, s.Report(), err)
		}
	}
}
