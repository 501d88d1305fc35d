package bulk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/umbel/umbel/core"
)

// An Output is where to write a filter.
type Output struct {
	Path string
	// Parts, if not 0, makes Path a directory of that many parts, or of one part for
	// each block if there are fewer blocks. Only the line and page layouts have parts.
	Parts int
}

// A claim is the right to replace an output.
type claim struct {
	name     string // as the caller wrote it
	path     string // with links resolved, so that a rename replaces the target and not the link
	parts    int
	old      fs.FileInfo // nil if nothing is there yet
	lock     *flock.Flock
	replaced []*Filter // the inputs that are this output
}

// claim waits for other writers of the output. Any input that is the output itself
// is then reopened, so that what they wrote is kept.
func (o Output) claim(ctx context.Context, opt Options, inputs ...*Filter) (*claim, error) {
	switch {
	case o.Path == "":
		return nil, failure(core.ErrInvalid, "the output has no path")
	case o.Parts < 0 || o.Parts > core.MaxParts:
		return nil, failure(core.ErrLimit, "%d parts were asked for, and a filter has 1 to %d", o.Parts, core.MaxParts)
	}
	if err := opt.check(); err != nil {
		return nil, err
	}
	c := &claim{name: o.Path, path: resolve(o.Path), parts: o.Parts}
	if err := c.inspect(); err != nil { // first, so that no lock file lands beside a device
		return nil, err
	}
	if err := c.wait(ctx, opt); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", c.name, err)
	}
	err := c.inspect()
	for _, f := range inputs {
		if err == nil && !f.streamed && resolve(f.name) == c.path {
			c.replaced, err = append(c.replaced, f), f.reopen()
		}
	}
	if err != nil {
		c.release()
		return nil, err
	}
	return c, nil
}

func resolve(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	return path
}

// inspect refuses an output that could not be replaced in one step, or not without harm.
func (c *claim) inspect() (err error) {
	c.old, err = os.Stat(c.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case c.old.IsDir() && c.parts == 0:
		return fmt.Errorf("%s is a directory, and the output is one file: ask for parts, or choose another path", c.name)
	case c.old.IsDir():
		return c.inspectDir()
	case !c.old.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file, and an output must be one", c.name)
	case c.parts != 0:
		return fmt.Errorf("%s is a file, and the output is a directory of parts: remove it, or choose another path", c.name)
	}
	return nil
}

func (c *claim) inspectDir() error {
	if _, err := readManifest(c.path); err == nil {
		return nil
	}
	entries, err := os.ReadDir(c.path)
	hasParts := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isPartName(e.Name()) })
	for _, e := range entries {
		name := e.Name()
		if !isPartName(name) && !strings.HasPrefix(name, ".") && (name != manifestName || !hasParts) {
			return fmt.Errorf("%s holds %s, so it is not a partitioned filter: choose a new or empty directory", c.name, name)
		}
	}
	return err
}

// beside returns the path of a hidden file next to the output.
func (c *claim) beside(suffix string) string {
	return filepath.Join(filepath.Dir(c.path), "."+filepath.Base(c.path)+suffix)
}

// wait takes the lock. It is on a file of its own, because a rename replaces the output's.
func (c *claim) wait(ctx context.Context, opt Options) error {
	for {
		lock := flock.New(c.beside(".lock"), flock.SetPermissions(0o666))
		locked, err := lock.TryLock()
		if err == nil && !locked {
			opt.report(Progress{Stage: "waiting for another writer"})
			_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
		}
		if err != nil {
			return withoutPath(err)
		}
		// The last holder removes the file, and a lock on a removed file keeps nobody out.
		held, err := lock.Stat()
		if there, _ := os.Stat(lock.Path()); err == nil && os.SameFile(held, there) {
			c.lock = lock
			return nil
		}
		if err := errors.Join(err, lock.Unlock()); err != nil {
			return err
		}
	}
}

func (c *claim) release() {
	err := os.Remove(c.lock.Path())
	_ = c.lock.Unlock()
	if err != nil { // Windows removes no file that is open
		_ = os.Remove(c.lock.Path())
	}
}

// replace renames a finished file into place, which is the moment the output changes.
func (c *claim) replace(temp, path string) error {
	for _, f := range c.replaced {
		_ = f.Close() // Windows replaces no file that is open
	}
	err := os.Rename(temp, path)
	if err == nil {
		syncDir(filepath.Dir(path))
	}
	for _, f := range c.replaced {
		err = errors.Join(err, f.reopen())
	}
	return err
}
