package bulk

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/keys"
)

// A RemoteResult describes a filter that a cluster built.
type RemoteResult struct {
	Result
	Counts   keys.Counts
	Nulls    uint64 // skipped, like empty keys
	Shuffled bool   // whether hashes were sent, or else full-size partials
}

// Commit checks that every task's keys reached a part and every part reached the directory.
// It then writes the manifest, and after it the names of the files that it leaves unused.
func (r Remote) Commit(ctx context.Context, in io.Reader, out io.Writer) (RemoteResult, error) {
	p, err := r.plan()
	if err != nil {
		return RemoteResult{}, err
	}
	c, dir := &receipts{remotePlan: p}, listing{}
	err = newFrameReader(in).each(func(f frame, body []byte) error {
		if f.kind == frameReceipt {
			return c.add(body)
		}
		return dir.add(f, body)
	})
	if err != nil {
		return RemoteResult{}, err
	}
	m, err := c.manifest(dir, r.Output.Path)
	if err != nil {
		return RemoteResult{}, err
	}
	result := RemoteResult{
		Result: Result{Stats: core.Stats{Spec: p.Spec, SetBits: c.setBits}, Parts: p.Parts, Keys: c.sent.Keys, Passes: 1},
		Counts: c.sent.Counts, Nulls: c.sent.nulls, Shuffled: p.shuffle,
	}
	if err := result.fit(ctx, nil, Options{}); err != nil {
		return RemoteResult{}, err
	}

	w := newFrameWriter(out)
	_ = w.file(manifestName, m.marshal())
	for _, name := range slices.Sorted(maps.Keys(dir)) {
		if isPartName(name) && !m.lists(name) {
			_ = w.write(frameRemove, 0, []byte(name))
		}
	}
	return result, w.end()
}

// receipts adds up what the owners report, in their order.
type receipts struct {
	*remotePlan
	count           int
	sent            tally
	pieces, setBits uint64
	checksums       []uint64
}

func (c *receipts) add(body []byte) error {
	words, err := c.unseal(frameReceipt, c.count, body)
	if err == nil {
		words, err = c.sent.addWords(words)
	}
	if err != nil || len(words) < 2 {
		return errBadPiece
	}
	c.count++
	c.pieces, c.setBits, c.checksums = c.pieces+words[0], c.setBits+words[1], append(c.checksums, words[2:]...)
	return nil
}

func (c *receipts) manifest(dir listing, path string) (manifest, error) {
	if len(c.checksums) != c.Parts || c.sent.tasks != uint64(c.Workers) || c.pieces != c.sent.pieces {
		return manifest{}, fmt.Errorf("keys went astray: %d of %d tasks reported, %d of their %d pieces arrived, and %d of %d parts were made",
			c.sent.tasks, c.Workers, c.pieces, c.sent.pieces, len(c.checksums), c.Parts)
	}
	m := newManifest(c.checksums)
	for i, part := range m.Parts {
		if dir[part.File] != uint64(c.partHeader(i).Size()) {
			return manifest{}, fmt.Errorf("%s lacks %s, which a task wrote: the driver and every executor must see the same directory", path, part.File)
		}
	}
	return m, dir.replaceable(path)
}

// A listing holds the size of each thing in the output directory, by name.
type listing map[string]uint64

func (l listing) add(f frame, name []byte) error {
	if f.kind != frameEntry {
		return f.unexpected()
	}
	l[string(name)] = f.number
	return nil
}

// replaceable refuses a directory that holds anything but a filter, finished or not.
func (l listing) replaceable(path string) error {
	names := slices.Sorted(maps.Keys(l))
	if _, finished := l[manifestName]; finished && slices.ContainsFunc(names, isPartName) {
		return nil
	}
	for _, name := range names {
		if !isPartName(name) && !strings.HasPrefix(name, ".") {
			return fmt.Errorf("%s holds %s, so it is not a partitioned filter: choose a new or empty directory", path, name)
		}
	}
	return nil
}
