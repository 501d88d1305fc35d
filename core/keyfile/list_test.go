package keyfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestDirectory(t *testing.T) {
	dir := t.TempDir()
	want := []string{"_mine", "a/1", "a/b/2", "b", "c"}
	for _, name := range append([]string{"_SUCCESS", ".b.crc", ".git/HEAD", "_temporary/0/b"}, want...) {
		write(t, filepath.Join(dir, name), bom+name)
	}
	s := open(t, Options{}, dir, filepath.Join(dir, ".b.crc"))
	got, err := inOrder(s, 2)
	if err != nil || !slices.Equal(got, append(want, ".b.crc")) || s.Report().Files != 6 || s.Report().Ignored != 4 {
		t.Errorf("got %q, %+v, %v", got, s.Report(), err)
	}
	if got, err := sorted(open(t, Options{}, t.TempDir()), 2); got != nil || err != nil {
		t.Errorf("an empty directory gives %q, %v", got, err)
	}
}

func TestEachFileHasItsOwnHeader(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "1.csv"), "id,x\na,1")
	write(t, filepath.Join(dir, "2.tsv"), "x\tid\n2\tb")
	if got, err := inOrder(open(t, Options{Column: "id"}, dir), 2); err != nil || !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadPaths(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	_, err := Open([]string{missing}, Options{})
	if wantError(t, err, missing); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v is not ErrNotExist", err)
	}
	_, err = Open([]string{"-", "-"}, Options{})
	wantError(t, err, "only once")
}

func TestRedirectedFileIsReadFromWhereItStands(t *testing.T) {
	stdin, err := os.Open(write(t, filepath.Join(t.TempDir(), "keys"), "a\nb\nc\n"))
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	if _, err := stdin.Seek(2, io.SeekStart); err != nil {
		t.Fatal(err)
	}
	s := open(t, Options{Stdin: stdin})
	for range 2 {
		if got, err := sorted(s, 2); err != nil || !s.Repeatable() || !slices.Equal(got, []string{"b", "c"}) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}
