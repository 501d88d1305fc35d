package bulk

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/format"
)

// A directory cannot be replaced by a rename. So parts are named by their checksum,
// new ones are written beside the old, and renaming the manifest switches between them.
const (
	manifestName   = "manifest.json"
	manifestFormat = "umbel-parts"
)

type manifest struct {
	Format  string         `json:"format"`
	Version int            `json:"version"`
	Parts   []manifestPart `json:"parts"`
}

type manifestPart struct {
	File     string `json:"file"`
	Checksum string `json:"checksum"`
}

// newManifest lists the parts that have these checksums, in order.
func newManifest(checksums []uint64) manifest {
	m := manifest{Format: manifestFormat, Version: 1}
	for i, sum := range checksums {
		m.Parts = append(m.Parts, newManifestPart(i, fmt.Sprintf("%016x", sum)))
	}
	return m
}

func newManifestPart(i int, checksum string) manifestPart {
	return manifestPart{File: fmt.Sprintf("part-%04d-%s.umbel", i, checksum), Checksum: checksum}
}

// isPartName reports whether name is one that a part has, finished or not.
func isPartName(name string) bool {
	finished, _ := filepath.Match("part-????-????????????????.umbel", name)
	unfinished, _ := filepath.Match(".part-*.tmp", name)
	return finished || unfinished
}

func (m manifest) marshal() []byte {
	text, _ := json.MarshalIndent(m, "", "  ") // strings and numbers cannot fail
	return append(text, '\n')
}

func (m manifest) lists(name string) bool {
	return slices.ContainsFunc(m.Parts, func(p manifestPart) bool { return p.File == name })
}

func parseManifest(r io.Reader) (m manifest, err error) {
	if err := json.NewDecoder(io.LimitReader(r, 4<<20)).Decode(&m); err != nil {
		return m, badParts("it is not a manifest of parts: %v", err)
	}
	switch {
	case m.Format != manifestFormat:
		return m, badParts("it is not a manifest of parts")
	case m.Version != 1:
		return m, badParts("it has format version %d, which needs a later Umbel", m.Version)
	case len(m.Parts) == 0 || len(m.Parts) > core.MaxParts:
		return m, badParts("it lists %d parts, and a filter has 1 to %d", len(m.Parts), core.MaxParts)
	}
	for i, p := range m.Parts {
		if p != newManifestPart(i, p.Checksum) || len(p.Checksum) != 16 || strings.Trim(p.Checksum, "0123456789abcdef") != "" {
			return m, badParts("it lists %q as part %d: a part is missing, repeated or out of order", p.File, i)
		}
	}
	return m, nil
}

func readManifest(dir string) (manifest, error) {
	file, err := os.Open(filepath.Join(dir, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return manifest{}, badParts("%s has no %s: it is not a partitioned filter, or its build did not finish", dir, manifestName)
	} else if err != nil {
		return manifest{}, err
	}
	defer file.Close()
	m, err := parseManifest(file)
	if err != nil {
		return m, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return m, nil
}

func openParts(dir string) (*Filter, error) {
	m, err := readManifest(dir)
	for err == nil {
		f, openErr := openListed(dir, m)
		if openErr == nil {
			return f, nil
		}
		// A writer may have switched to new parts, and removed these, in the meantime.
		tried := m
		if m, err = readManifest(dir); err == nil && slices.Equal(m.Parts, tried.Parts) {
			return nil, openErr
		}
	}
	return nil, err
}

func openListed(dir string, m manifest) (*Filter, error) {
	f := &Filter{name: dir, partitioned: true}
	for i, listed := range m.Parts {
		if err := f.addPart(filepath.Join(dir, listed.File), listed.Checksum, i, len(m.Parts)); err != nil {
			_ = f.Close()
			return nil, err
		}
	}
	return f, nil
}

func (f *Filter) addPart(path, checksum string, i, parts int) error {
	p, err := openPart(path)
	if errors.Is(err, fs.ErrNotExist) {
		return badParts("%s: part %d of %d is missing", path, i, parts)
	} else if err != nil {
		return err
	}
	f.parts = append(f.parts, p)
	sum, err := p.Checksum()
	if err != nil {
		return p.explain(err)
	}
	h := p.Header()
	if i == 0 {
		f.spec = h.Spec
	}
	if fmt.Sprintf("%016x", sum) != checksum || h.Spec != f.spec || !h.Layout.Blocked() {
		return badParts("%s is not the part that the manifest lists: it is stale, damaged or from another filter", path)
	}
	if from, to := f.spec.Part(i, parts); h.From != from || h.To != to {
		return badParts("%s does not hold the blocks of part %d of %d: a part is missing or repeated", path, i, parts)
	}
	return nil
}

func badParts(text string, args ...any) error { return failure(format.ErrInvalid, text, args...) }
