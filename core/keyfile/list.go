package keyfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var errChanged = errors.New("the file changed while it was being read")

// A file is an input as Open found it.
type file struct {
	name  string
	info  fs.FileInfo // nil for standard input that is not a regular file
	stdin io.Reader   // nil if name is a path
	start int64       // where standard input stood
}

func (f *file) regular() bool { return f.info != nil && f.info.Mode().IsRegular() }

// size returns the number of bytes to read from a regular file.
func (f *file) size() int64 { return max(0, f.info.Size()-f.start) }

// check returns an error if a regular file, open as handle, is not as Open found it.
func (f *file) check(handle *os.File) error {
	if !f.regular() || handle == nil {
		return nil
	}
	now, err := handle.Stat()
	if err == nil && (now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime())) {
		return errChanged
	}
	return err
}

// named puts a file's name before err, once.
func named(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// A listing is the files that some paths stand for.
type listing struct {
	files   []file
	size    int64 // their total, or -1 if one is not regular
	ignored int
}

func (l *listing) list(paths []string, o Options) error {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for i, path := range paths {
		if path != "-" {
			if err := l.addPath(path, nil); err != nil {
				return err
			}
		} else if slices.Index(paths, "-") == i {
			l.add(standardInput(o))
		} else {
			return errors.New(`standard input, "-", can be read only once`)
		}
	}
	return nil
}

func (l *listing) add(f file) {
	l.files = append(l.files, f)
	if !f.regular() {
		l.size = -1
	} else if l.size >= 0 {
		l.size += f.size()
	}
}

// addPath adds a file or a directory that was found under parents. It follows symbolic links.
func (l *listing) addPath(path string, parents []fs.FileInfo) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return named(path, err)
	case info.IsDir():
		return l.addDirectory(path, info, parents)
	case info.Mode().IsRegular() || len(parents) == 0:
		l.add(file{name: path, info: info})
	default:
		l.ignored++ // a pipe or a device that nobody named might never end
	}
	return nil
}

func (l *listing) addDirectory(path string, info fs.FileInfo, parents []fs.FileInfo) error {
	if slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }) {
		return nil // a link to a directory that is being listed
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return named(path, err)
	}
	parents = append(parents, info)
	for _, entry := range entries {
		if bookkeeping(entry.Name()) {
			l.ignored++
		} else if err := l.addPath(filepath.Join(path, entry.Name()), parents); err != nil {
			return err
		}
	}
	return nil
}

// bookkeeping reports whether a name in a directory is hidden, or one that a program leaves
// beside data. Other names with an underscore are read: a file left out means false negatives.
func bookkeeping(name string) bool {
	switch name {
	case "_SUCCESS", "_temporary", "_metadata", "_common_metadata", "_spark_metadata",
		"__MACOSX", "Thumbs.db", "desktop.ini":
		return true
	}
	return name[0] == '.' || strings.HasPrefix(name, "_committed_") || strings.HasPrefix(name, "_started_")
}

// standardInput treats input that the shell took from a regular file as that file,
// so that it can be read in parallel, and more than once.
func standardInput(o Options) file {
	f := file{name: cmp.Or(o.StdinName, "standard input"), stdin: o.Stdin}
	if f.stdin == nil {
		f.stdin = os.Stdin
	}
	if handle, ok := f.stdin.(*os.File); ok {
		if info, err := handle.Stat(); err == nil && info.Mode().IsRegular() {
			if start, err := handle.Seek(0, io.SeekCurrent); err == nil {
				f.info, f.start = info, start
			}
		}
	}
	return f
}
