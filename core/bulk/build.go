package bulk

import (
	"cmp"
	"context"
	"fmt"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/keys"
)

// Build writes a filter of the source's keys. If config.N is 0, it is sized for the
// number of distinct keys, which depends on neither their order nor their repeats.
func Build(ctx context.Context, out Output, config core.Config, source keys.Source, opt Options) (Result, error) {
	config.Secret = cmp.Or(config.Secret, opt.Secret)
	opt.Secret = config.Secret
	spec, err := config.Spec()
	if err != nil {
		return Result{}, err
	}
	if config.N != 0 {
		return BuildLike(ctx, out, spec, source, opt)
	}
	c, err := out.claim(ctx, opt)
	if err != nil {
		return Result{}, err
	}
	defer c.release()
	b, err := newBuild(c, spec, source, opt)
	if err != nil {
		return Result{}, err
	}

	counted := &counter{source: b.source, tempDir: b.tempDir}
	defer counted.close()
	config.Layout = spec.Layout // the keys are hashed before their number is known
	if config.N, err = counted.count(ctx); err != nil {
		return Result{}, err
	}
	if b.spec, err = config.Spec(); err != nil {
		return Result{}, err
	}
	b.feed, b.room = counted, b.room-min(counted.held(), b.room/2)
	if counted.overflow != nil {
		b.spooled = 8 * counted.overflow.words.Load()
	}
	r, err := b.run(ctx)
	r.SizedFor = config.N
	return r, err
}

// BuildLike writes a filter of the source's keys with exactly this Spec,
// so that it merges with the filter that the Spec came from.
func BuildLike(ctx context.Context, out Output, spec core.Spec, source keys.Source, opt Options) (Result, error) {
	c, err := out.claim(ctx, opt)
	if err != nil {
		return Result{}, err
	}
	defer c.release()
	spec.Intersection = false
	b, err := newBuild(c, spec, source, opt)
	if err != nil {
		return Result{}, err
	}
	return b.run(ctx)
}

// Add replaces f, on disk, with a filter that also holds the source's keys.
// Adds to one filter take turns, even from different processes, and none loses a key.
func Add(ctx context.Context, f *Filter, source keys.Source, opt Options) (Result, error) {
	if f.streamed {
		return Result{}, fmt.Errorf("%s is not a file, so keys cannot be added to it", f.name)
	}
	c, err := Output{Path: f.name, Parts: f.Parts()}.claim(ctx, opt, f)
	if err != nil {
		return Result{}, err
	}
	defer c.release()
	b, err := newBuild(c, f.spec, source, opt)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", f.name, err)
	}
	b.base = []*Filter{f}
	return b.run(ctx)
}

// A build turns keys into an output.
type build struct {
	claim   *claim
	spec    core.Spec
	base    []*Filter // the filter being added to, if any
	source  *sourceFeed
	feed    feed
	room    uint64 // bytes that the window may take
	tempDir string
	spooled uint64
	opt     Options
}

func newBuild(c *claim, spec core.Spec, source keys.Source, opt Options) (*build, error) {
	hasher, err := core.NewHasher(spec.Params, opt.Secret)
	if err != nil {
		return nil, err
	}
	hashed := &sourceFeed{source: source, hasher: hasher, opt: opt}
	return &build{
		claim: c, spec: spec, source: hashed, feed: hashed,
		room: opt.room(), tempDir: cmp.Or(opt.TempDir, c.dir()), opt: opt,
	}, nil
}

func (b *build) run(ctx context.Context) (Result, error) {
	w, err := b.claim.create(b.spec)
	if err != nil {
		return Result{}, err
	}
	defer w.abandon()
	if err := b.fill(ctx, w); err != nil {
		return Result{}, err
	}
	r := w.result()
	r.Keys, r.Passes, r.Spooled = b.source.keys, b.source.passes, b.spooled
	if err := r.fit(ctx, b.base, b.opt); err != nil {
		return Result{}, err
	}
	return r, w.commit()
}
