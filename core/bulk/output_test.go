package bulk_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/umbel/umbel/core/bulk"
	"github.com/umbel/umbel/core/format"
)

func partFiles(f *bulk.Filter) []string {
	return must(filepath.Glob(filepath.Join(f.Name(), "part-*")))
}

func TestABadPartIsAnErrorNeverANo(t *testing.T) {
	stale, foreign := partFiles(built(t, ints(1e4), 4, 0, 500)), partFiles(built(t, ints(2e4), 4, 0, 1000))
	replace := func(to, from string) error { return os.WriteFile(to, must(os.ReadFile(from)), 0o666) }
	edit := func(manifest string, pairs ...string) error {
		return os.WriteFile(manifest, []byte(strings.NewReplacer(pairs...).Replace(string(must(os.ReadFile(manifest))))), 0o666)
	}
	for name, spoil := range map[string]func(parts []string, manifest string) error{
		"missing":     func(p []string, _ string) error { return os.Remove(p[2]) },
		"repeated":    func(p []string, _ string) error { return replace(p[2], p[1]) },
		"stale":       func(p []string, _ string) error { return replace(p[2], stale[2]) },
		"foreign":     func(p []string, _ string) error { return replace(p[0], foreign[0]) },
		"cut short":   func(p []string, _ string) error { return os.Truncate(p[3], 100) },
		"no manifest": func(_ []string, m string) error { return os.Remove(m) },
		"listed twice": func(p []string, m string) error {
			return edit(m, filepath.Base(p[2]), filepath.Base(p[1]))
		},
		"last not listed": func(_ []string, m string) error {
			text := string(must(os.ReadFile(m)))
			return os.WriteFile(m, []byte(text[:strings.LastIndex(text, "},")]+"}]}"), 0o666)
		},
	} {
		f := built(t, ints(1e4), 4, 0, 1000)
		check(t, spoil(partFiles(f), filepath.Join(f.Name(), "manifest.json")))
		if _, err := bulk.Open(f.Name()); !errors.Is(err, format.ErrInvalid) || !strings.Contains(err.Error(), f.Name()) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	_, err := bulk.Open(stale[0])
	wantError(t, err, stale[0], "one part of a partitioned filter")
}

func TestACancelledBuildLeavesWhatWasThere(t *testing.T) {
	for _, parts := range []int{0, 8} {
		old := built(t, ints(1000), parts, 0, 10).Name()
		for _, path := range []string{old, old + "-new"} {
			same := unchanged(t, filepath.Dir(old))
			ctx, cancel := context.WithCancel(t.Context())
			opt := bulk.Options{Progress: func(p bulk.Progress) {
				if p.Stage == "writing" && p.Done > p.Total/2 {
					cancel()
				}
			}}
			if _, err := bulk.Build(ctx, bulk.Output{Path: path, Parts: parts}, ints(5e6), numbers(0, 10), opt); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			cancel()
			same()
		}
	}
}

func TestOutputsThatWouldDoHarmAreRefused(t *testing.T) {
	dir := t.TempDir()
	notes := filepath.Join(dir, "manifest.json")
	check(t, os.WriteFile(notes, []byte("{}"), 0o666))
	defer unchanged(t, dir)()
	for want, out := range map[string]bulk.Output{
		"is a directory":      {Path: dir},
		"holds manifest.json": {Path: dir, Parts: 2},
		"is a file":           {Path: notes, Parts: 2},
		"not a regular file":  {Path: os.DevNull},
		"cannot write":        {Path: filepath.Join(dir, "nowhere", "filter")},
		"1 to 4096":           {Path: filepath.Join(dir, "filter"), Parts: 5000},
	} {
		_, err := bulk.Build(t.Context(), out, ints(10), numbers(0, 10), defaults)
		wantError(t, err, want)
	}
}
