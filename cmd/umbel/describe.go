package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/bulk"
	"github.com/umbel/umbel/core/command"
	"github.com/umbel/umbel/core/units"
)

// stats reads a whole filter. The filter it returns is closed, and only describes itself.
func (a *app) stats(path string, machine machineFlags) (*bulk.Filter, core.Stats, error) {
	filters, err := a.openFilters(path)
	if err != nil {
		return nil, core.Stats{}, err
	}
	defer closeFilters(filters)
	s, err := perform(a, job{options: machine.options(nil)}, filters[0].Stats)
	return filters[0], s, err
}

func (a *app) noteUpperBound(f *bulk.Filter) {
	if f.Spec().Intersection {
		a.say("Note: %s came from an intersection, so its estimate is an upper bound. To count common keys, compare the original filters.", f.Name())
	}
}

type estimateCommand struct {
	Filter string `arg:"" help:"A file or a directory of parts."`
	machineFlags
}

func (*estimateCommand) Help() string {
	return `It prints one integer, the number of distinct keys, or FULL if every bit is set.

  umbel estimate users.bloom`
}

func (c *estimateCommand) Run(a *app) error {
	f, s, err := a.stats(c.Filter, c.machineFlags)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(a.stdout, s.Estimate())
	a.noteUpperBound(f)
	return err
}

type compareCommand struct {
	A string `arg:"" help:"A filter."`
	B string `arg:"" help:"Another, with equal parameters."`
	jsonFlag
	machineFlags
}

func (*compareCommand) Help() string {
	return `It estimates the keys in a, in b, in either (union) and in both (overlap). Jaccard is overlap over union.

To compare two files of keys, build a filter of each, with one -n for their total:

  umbel build monday.txt -n 10M -o monday.bloom
  umbel build tuesday.txt -n 10M -o tuesday.bloom
  umbel compare monday.bloom tuesday.bloom
  umbel compare monday.bloom tuesday.bloom --json`
}

func (c *compareCommand) Run(a *app) error {
	pair, err := a.openFilters(c.A, c.B)
	if err != nil {
		return err
	}
	defer closeFilters(pair)
	comparison, err := perform(a, job{options: c.options(nil)}, func(ctx context.Context, opt bulk.Options) (core.Comparison, error) {
		return bulk.Compare(ctx, pair[0], pair[1], opt)
	})
	if err != nil {
		return err
	}
	defer a.noteUpperBound(pair[1])
	defer a.noteUpperBound(pair[0])
	fields := command.ComparisonFields(comparison)
	if c.JSON {
		return a.printJSON(fields)
	}
	var t table
	for _, f := range fields {
		t.row(f.Name, f.Value)
	}
	return a.print(t)
}

type infoCommand struct {
	Filter string `arg:"" help:"A file or a directory of parts."`
	jsonFlag
	machineFlags
}

func (*infoCommand) Help() string {
	return `It reads the whole filter, so damage to an Umbel file is an error.

  umbel info users.bloom
  umbel info users.bloom --json`
}

func (c *infoCommand) Run(a *app) error {
	f, s, err := a.stats(c.Filter, c.machineFlags)
	if err != nil {
		return err
	}
	secret := "none"
	if s.Secret != 0 {
		secret = fmt.Sprintf("%016x", s.Secret)
	}
	if c.JSON {
		return a.printJSON(append(command.Fields{
			{Name: "format", Value: f.Format()},
			{Name: "parts", Value: strconv.Itoa(f.Parts()), Literal: true},
			{Name: "file_bytes", Value: strconv.FormatInt(f.Size(), 10), Literal: true},
			{Name: "secret", Value: secret},
		}, command.InfoFields(s)...))
	}

	var t table
	t.row("format", f.Format())
	t.row("size", units.Size(uint64(f.Size())))
	if f.Parts() != 0 {
		t.row("parts", strconv.Itoa(f.Parts()))
	}
	t.row("layout", s.Layout.String())
	t.row("m", counted(s.M, "bit"))
	t.row("k", strconv.Itoa(s.K))
	if s.Secret != 0 {
		t.row("hash", s.Hash()+", under the secret with fingerprint "+secret)
	} else {
		t.row("hash", fmt.Sprintf("%s, seed %d", s.Hash(), s.Seed))
	}
	if s.Trim {
		t.row("keys", s.Keys.String()+", trimmed")
	} else {
		t.row("keys", s.Keys.String())
	}
	if s.Rate != 0 {
		t.row("capacity", counted(s.Capacity(), "key")+" at "+units.Rate(s.Rate))
	}
	t.row("fill", units.Rate(s.Fill())+", "+counted(s.SetBits, "bit"))
	t.row("estimate", keysIn(s))
	t.row("current rate", units.Rate(s.FalsePositiveRate()))
	return a.print(t)
}
