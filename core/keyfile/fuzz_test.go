package keyfile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/umbel/umbel/core/keys"
)

// FuzzColumn holds the column reader, in blocks of any size, against encoding/csv.
func FuzzColumn(f *testing.F) {
	for _, text := range []string{"a,b\nc,d", "\"a\"\"\n,\",b\r\n\r\n,\"\"\n", "a,b\"\n", "\"a\"b,c\n", "a,\"b\n", "a,b\nc\n", "\v\n"} {
		f.Add(text, uint8(1), uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, column, block uint8) {
		// The first line keeps the text from passing for a file of another kind.
		text = "0,1,2" + strings.Repeat("\n", keys.HeadSize) + text
		// To encoding/csv, CR alone is no line end, and CRLF in a field is LF.
		toLF := strings.NewReplacer("\r\n", "\n", "\r", "\n")
		index := int(column % 3)
		want, wantErr := csvColumn(toLF.Replace(text), index)

		s := open(t, Options{Stdin: strings.NewReader(text), Column: fmt.Sprint(index + 1), Delimiter: ","})
		s.block = 16 + int(block)
		got, err := inOrder(s, 2)
		for i := range got {
			got[i] = toLF.Replace(got[i])
		}
		if (err == nil) != (wantErr == nil) || err == nil && !slices.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q, %v", got, err, want, wantErr)
		}
		if err == nil {
			return
		}
		bad, ok := errors.AsType[*keys.LineError](err)
		if !ok || bad.Line < uint64(wantErr.StartLine) || bad.Line > uint64(wantErr.Line) {
			t.Fatalf("got %v, want %v", err, wantErr)
		}
	})
}

func csvColumn(text string, index int) (column []string, _ *csv.ParseError) {
	r := csv.NewReader(strings.NewReader(text))
	r.FieldsPerRecord = -1
	for {
		from := r.InputOffset()
		row, err := r.Read()
		if err == io.EOF {
			return column, nil
		} else if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, bad
		}
		line, _ := r.FieldPos(0)
		switch record := strings.Trim(text[from:r.InputOffset()], "\n"); {
		case strings.TrimSpace(record) == "":
		case index >= len(row) && strings.TrimSpace(strings.NewReplacer(",", " ", `"`, " ").Replace(record)) == "":
		case index >= len(row) || row[index] == "bad":
			return nil, &csv.ParseError{StartLine: line, Line: line, Err: csv.ErrFieldCount}
		case row[index] != "":
			column = append(column, row[index])
		}
	}
}

// FuzzFile gives any bytes to the whole reader: neither the keys nor the error may
// depend on the size of a block or the number of sinks.
func FuzzFile(f *testing.F) {
	for _, text := range []string{
		"a\r\nb\nbad", bom + "Title\r\nx,ID\r\n1,\"a\"\r\n", "x;id\n", "\xff\xfei\x00d\x00\n\x00a\x00",
		gzipped("id\na\n"), zstded("id\na\n"),
	} {
		f.Add(text, uint8(1), uint8(2))
	}
	f.Fuzz(func(t *testing.T, content string, column, block uint8) {
		read := func(block, workers int) string {
			s := open(t, Options{Stdin: strings.NewReader(content), Column: []string{"", "id", "2"}[column%3]})
			s.block = block
			got, err := inOrder(s, workers)
			if err != nil {
				return err.Error()
			}
			return fmt.Sprintf("%q %+v", got, s.Report())
		}
		if a, b := read(4096, 1), read(cmp.Or(int(block), 1), 3); a != b {
			t.Fatalf("whole: %s\nin blocks: %s", a, b)
		}
	})
}
