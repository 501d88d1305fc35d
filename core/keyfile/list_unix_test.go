//go:build unix

package keyfile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/umbel/umbel/core/keys"
)

func TestLinksAreFollowedButNotInCircles(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	write(t, filepath.Join(outside, "keys"), "a")
	err := errors.Join(os.Symlink(outside, filepath.Join(dir, "out")), os.Symlink(dir, filepath.Join(outside, "back")),
		syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := sorted(open(t, Options{}, dir), 2); err != nil || !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNamedPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	want := numbered("key-", 50_000)
	written := make(chan error)
	go func() { written <- os.WriteFile(path, []byte(zstded(lines(want))), 0) }()
	s := open(t, Options{}, path)
	got, err := inOrder(s, 3)
	if _, total := s.Progress(); err != nil || within(t, written) != nil || !slices.Equal(got, want) || s.Repeatable() || total >= 0 {
		t.Errorf("got %d keys of a total of %d bytes, %v", len(got), total, err)
	}

	// Now nobody writes, so even opening it blocks.
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := open(t, Options{}, path).Scan(ctx, []keys.Sink{discard{}}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
