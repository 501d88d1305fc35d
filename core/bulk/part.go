package bulk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/umbel/umbel/core/format"
)

// A part is one file of a filter that is open for reading.
type part struct {
	*format.Reader
	end       uint64 // the word after its last
	size      int64
	path      string
	file      *os.File // nil if the part is opened afresh for each read
	counted   bool     // towards heldParts
	temporary bool
}

// A union of a thousand directories has more parts than a process may hold open.
// Those past this number are opened for each read, which is safe because a part's
// name includes its checksum: it is either the same part or gone.
const maxHeldParts = 512

var heldParts atomic.Int64

func openPart(path string) (*part, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	p := &part{path: path, file: file, counted: true}
	held := heldParts.Add(1)
	info, err := file.Stat()
	if err == nil {
		err = p.readHeader(info.Size())
	}
	if err != nil || held > maxHeldParts {
		p.close()
		p.file = nil
	}
	return p, err
}

func (p *part) readHeader(size int64) (err error) {
	if p.Reader, err = format.Open(p, size); err == nil {
		p.end, p.size = p.Header().To, size
	}
	return p.explain(err)
}

// withFile calls use with the part's file open.
func (p *part) withFile(use func(*os.File) error) error {
	if p.file != nil {
		return use(p.file)
	}
	file, err := os.Open(p.path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}

func (p *part) ReadAt(b []byte, offset int64) (n int, err error) {
	err = p.withFile(func(file *os.File) error {
		n, err = file.ReadAt(b, offset)
		return err
	})
	return n, err
}

// explain adds the file's name to an error that lacks it.
func (p *part) explain(err error) error {
	if _, named := errors.AsType[*fs.PathError](err); err == nil || named {
		return err
	}
	return fmt.Errorf("%s: %w", p.path, err)
}

func (p *part) close() {
	if p.counted {
		p.counted = false
		heldParts.Add(-1)
	}
	if p.temporary {
		removeTemp(p.file)
	} else if p.file != nil {
		_ = p.file.Close()
	}
}
