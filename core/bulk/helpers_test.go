package bulk_test

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/bulk"
	"github.com/umbel/umbel/core/keys"
)

var (
	defaults = bulk.Options{}
	// Room for 4 MiB of filter on one goroutine, and for 8 MiB on two.
	tight, tightPair = bulk.Options{Memory: 32 << 20}, bulk.Options{Memory: 40 << 20, Threads: 2}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

// numbers is the source of the keys from..to.
func numbers(from, to uint64) keys.Source {
	return bulk.Generate(to-from, func(first uint64, keys []uint64) {
		for i := range keys {
			keys[i] = from + first + uint64(i)
		}
	})
}

func list(from, to uint64) (keys []uint64) {
	for key := from; key < to; key++ {
		keys = append(keys, key)
	}
	return keys
}

// pipe is a source that can be read only once.
type pipe struct {
	keys.Source
	read bool
}

func (*pipe) Repeatable() bool { return false }

func (p *pipe) Scan(ctx context.Context, sinks []keys.Sink) error {
	if p.read {
		return nil
	}
	p.read = true
	return p.Source.Scan(ctx, sinks)
}

func ints(n uint64) core.Config { return core.Config{N: n, Keys: core.Int64} }

// inMemory is what the keys from..to must give.
func inMemory(t testing.TB, c core.Config, from, to uint64) *core.Filter {
	f := must(core.New(c))
	check(t, f.AddUint64s(list(from, to)))
	return f
}

func newOutput(t testing.TB, parts int) bulk.Output {
	return bulk.Output{Path: filepath.Join(t.TempDir(), "filter"), Parts: parts}
}

func open(t testing.TB, path string) *bulk.Filter {
	t.Helper()
	f, err := bulk.Open(path)
	check(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

func built(t testing.TB, c core.Config, parts int, from, to uint64) *bulk.Filter {
	out := newOutput(t, parts)
	must(bulk.Build(t.Context(), out, c, numbers(from, to), defaults))
	return open(t, out.Path)
}

func wantBits(t testing.TB, path string, want *core.Filter) {
	t.Helper()
	f := open(t, path)
	check(t, f.SetEncoding(want.Spec().Keys, false))
	got := must(f.Load(t.Context(), defaults))
	if got.Spec().Params != want.Spec().Params || !slices.Equal(got.Words(), want.Words()) {
		t.Fatalf("%s is %+v, want %+v", path, got.Stats(), want.Stats())
	}
}

// unchanged returns a function that fails the test if anything under dir has changed.
func unchanged(t testing.TB, dir string) func() {
	snapshot := func() map[string]string {
		files := map[string]string{}
		check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(path)
			files[path] = string(data)
			return err
		}))
		return files
	}
	before := snapshot()
	return func() {
		t.Helper()
		if after := snapshot(); !maps.Equal(before, after) {
			t.Fatalf("the files were %v, and are now %v", slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
		}
	}
}
