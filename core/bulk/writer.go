package bulk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sort"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/format"
	"github.com/umbel/umbel/core/units"
)

// A writer writes a filter's words to temporary files, and then puts those in place.
type writer struct {
	claim   *claim
	spec    core.Spec
	mode    fs.FileMode // of the files being replaced, or 0
	drafts  []*draft
	closing errgroup.Group
	setBits atomic.Uint64
}

// A draft is one file of the output. It is open from its first word to its last.
type draft struct {
	header   format.Header
	path     string
	left     atomic.Int64 // words not yet written
	open     func() error
	file     *os.File
	words    *format.Writer
	checksum uint64
}

// create checks that the filter will fit the disk. The caller must defer abandon.
func (c *claim) create(spec core.Spec) (*writer, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	if c.parts != 0 && !spec.Layout.Blocked() {
		return nil, failure(core.ErrInvalid, "only the line and page layouts have parts, and this filter's is %v", spec.Layout)
	}
	size := uint64(format.Whole(spec).Size())
	if free, err := freeSpace(c.dir()); err == nil && size > free {
		return nil, failure(core.ErrLimit, "%s needs %s of disk, and %s is free", c.name, units.Size(size), units.Size(free))
	}

	w := &writer{claim: c, spec: spec}
	w.closing.SetLimit(16)
	if c.parts == 0 {
		w.keepMode(c.path)
		w.addDraft(format.Whole(spec), c.beside(".tmp"))
		return w, nil
	}
	w.keepMode(filepath.Join(c.path, manifestName))
	parts := int(min(uint64(c.parts), spec.Blocks()))
	for i := range parts {
		from, to := spec.Part(i, parts)
		w.addDraft(format.Header{Spec: spec, From: from, To: to}, filepath.Join(c.path, fmt.Sprintf(".part-%04d.tmp", i)))
	}
	return w, os.MkdirAll(c.path, 0o777)
}

// dir returns an existing directory on the disk that will hold the output.
func (c *claim) dir() string {
	if c.old != nil && c.old.IsDir() {
		return c.path
	}
	return filepath.Dir(c.path)
}

// keepMode makes sure that a private filter stays private.
func (w *writer) keepMode(path string) {
	if old, err := os.Stat(path); err == nil {
		w.mode = old.Mode().Perm()
	}
}

func (w *writer) addDraft(h format.Header, path string) {
	d := &draft{header: h, path: path}
	d.left.Store(int64(h.To - h.From))
	d.open = sync.OnceValue(func() (err error) {
		if d.file, err = createDraft(path, w.mode); err == nil {
			d.words, err = format.Create(d.file, h)
		}
		return err
	})
	w.drafts = append(w.drafts, d)
}

// write stores words, of which setBits are set, at word at of the filter.
// Both ends must be those of chunks. It leaves the words in the file's byte order.
func (w *writer) write(words []uint64, at, setBits uint64) error {
	w.setBits.Add(setBits)
	for i := sort.Search(len(w.drafts), func(i int) bool { return w.drafts[i].header.To > at }); len(words) > 0; i++ {
		d := w.drafts[i]
		n := min(uint64(len(words)), d.header.To-at)
		if err := d.open(); err != nil {
			return w.explain(err)
		}
		if err := d.words.WriteWords(words[:n], at); err != nil {
			return w.explain(err)
		}
		startWriteback(d.file, 8*int64(at-d.header.From), 8*int64(n))
		if d.left.Add(-int64(n)) == 0 {
			w.closing.Go(d.finish) // the disk catches up while the work goes on
		}
		words, at = words[n:], at+n
	}
	return nil
}

func (d *draft) finish() error {
	if err := d.words.Finish(); err != nil {
		return err
	}
	written, err := format.Open(d.file, d.header.Size())
	if err == nil {
		d.checksum, err = written.Checksum()
	}
	return errors.Join(err, d.file.Sync(), d.file.Close())
}

func (w *writer) result() Result {
	r := Result{Stats: core.Stats{Spec: w.spec, SetBits: w.setBits.Load()}}
	if w.claim.parts != 0 {
		r.Parts = len(w.drafts)
	}
	return r
}

// commit replaces the output, once every word has been written.
func (w *writer) commit() error {
	if err := w.closing.Wait(); err != nil {
		return w.explain(err)
	}
	if w.claim.parts == 0 {
		return w.explain(w.claim.replace(w.drafts[0].path, w.claim.path))
	}
	return w.explain(w.commitParts(w.claim.path))
}

func (w *writer) commitParts(dir string) error {
	checksums := make([]uint64, len(w.drafts))
	for i, d := range w.drafts {
		checksums[i] = d.checksum
	}
	m, temp := newManifest(checksums), filepath.Join(dir, manifestDraft)
	if err := writeDraft(temp, m.marshal(), w.mode); err != nil {
		return err
	}
	for i, d := range w.drafts {
		if err := os.Rename(d.path, filepath.Join(dir, m.Parts[i].File)); err != nil {
			return err
		}
	}
	syncDir(dir)
	if err := w.claim.replace(temp, filepath.Join(dir, manifestName)); err != nil {
		return err
	}
	syncDir(filepath.Dir(dir))
	entries, _ := os.ReadDir(dir) // a part that stays behind does no harm, and goes next time
	for _, e := range entries {
		if isPartName(e.Name()) && !m.lists(e.Name()) {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
	return nil
}

const manifestDraft = ".manifest.tmp"

// abandon removes whatever commit has not put in place.
func (w *writer) abandon() {
	_ = w.closing.Wait()
	for _, d := range w.drafts {
		if d.file != nil {
			_ = d.file.Close()
			_ = os.Remove(d.path)
		}
	}
	if w.claim.parts != 0 {
		_ = os.Remove(filepath.Join(w.claim.path, manifestDraft))
		if w.claim.old == nil {
			_ = os.Remove(w.claim.path) // only if it is empty
		}
	}
}

// explain names the output instead of its temporary file.
func (w *writer) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", w.claim.name, withoutPath(err))
}
