package main

import (
	"context"
	"os"

	"github.com/umbel/umbel/core/bulk"
	"github.com/umbel/umbel/core/units"
)

// combineFlags are those of the commands that make a filter from others.
type combineFlags struct {
	Output outputPath `short:"o" required:"" placeholder:"OUT" help:"The filter to write. It may be one of the inputs."`
	Parts  *number    `placeholder:"N" help:"Write a directory of N parts, or for 0 one file (default: as the inputs)."`
	quietFlag
	machineFlags
}

// output keeps the largest number of parts among the inputs, unless it is to replace one file.
func (f combineFlags) output(inputs []*bulk.Filter) bulk.Output {
	out := bulk.Output{Path: string(f.Output)}
	if f.Parts != nil {
		out.Parts = int(*f.Parts)
	} else if old, err := os.Stat(out.Path); err != nil || old.IsDir() {
		for _, in := range inputs {
			out.Parts = max(out.Parts, in.Parts())
		}
	}
	return out
}

type combination func(context.Context, bulk.Output, []*bulk.Filter, bulk.Options) (bulk.Result, error)

func (f combineFlags) combine(a *app, paths []string, held rate, operation combination) error {
	inputs, err := a.openFilters(paths...)
	if err != nil {
		return err
	}
	defer closeFilters(inputs)
	if err := checkRateFlag(inputs[0], held); err != nil {
		return err
	}
	out := f.output(inputs)
	r, err := perform(a, job{options: f.options(nil), quiet: f.Quiet}, func(ctx context.Context, opt bulk.Options) (bulk.Result, error) {
		return operation(ctx, out, inputs, opt)
	})
	if err != nil {
		return err
	}
	if !f.Quiet {
		a.summarize(out.Path, r)
	}
	return a.judge(out.Path, r, held)
}

type unionCommand struct {
	Filters []string `arg:"" name:"filter" help:"Filters with equal parameters: files or directories of parts."`
	combineFlags
	heldRateFlag
}

func (*unionCommand) Help() string {
	return `The result has the very bits of one filter built from all the keys, in the format of its inputs.

  umbel union shard-1.bloom shard-2.bloom shard-3.bloom -o all.bloom
  umbel union partials/*.bin -o merged.bin
  umbel union all.bloom --parts 64 -o all-parts`
}

func (c *unionCommand) Run(a *app) error { return c.combine(a, c.Filters, c.Rate, bulk.Union) }

type intersectCommand struct {
	Filters []string `arg:"" name:"filter" help:"Filters with equal parameters: files or directories of parts."`
	combineFlags
}

func (*intersectCommand) Help() string {
	return `The result holds every common key, but says "maybe" more often than a filter built from those keys would. To count the common keys, use compare.

  umbel intersect monday.bloom tuesday.bloom -o both.bloom`
}

func (c *intersectCommand) Run(a *app) error { return c.combine(a, c.Filters, 0, bulk.Intersect) }

type foldCommand struct {
	Filter string `arg:"" help:"A filter in the line or page layout."`
	Rate   rate   `short:"p" placeholder:"RATE" help:"The false-positive rate to keep to (default: the filter's own)."`
	combineFlags
}

func (*foldCommand) Help() string {
	return `The result holds the same keys in as few bits as the rate allows. It no longer merges with filters of the old size.

  umbel fold roomy.bloom -o snug.bloom
  umbel fold roomy.bloom -p 5% -o tiny.bloom`
}

func (c *foldCommand) Run(a *app) error {
	var before, after uint64
	err := c.combine(a, []string{c.Filter}, 0, func(ctx context.Context, out bulk.Output, in []*bulk.Filter, opt bulk.Options) (bulk.Result, error) {
		before = in[0].Spec().Bytes()
		r, err := bulk.Fold(ctx, out, in[0], float64(c.Rate), opt)
		after = r.Bytes()
		return r, err
	})
	switch {
	case err != nil || c.Quiet:
	case after < before:
		a.say("Folded from %s to 1/%d of that.", units.Size(before), before/after)
	default:
		a.say("The size is unchanged: no fold keeps to the rate. A larger -p may allow one.")
	}
	return err
}
