package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/bulk"
	"github.com/umbel/umbel/core/format"
	"github.com/umbel/umbel/core/units"
)

// Flag values as people type them. A rate or size of 0 means that the flag was not given.
type (
	count  uint64
	number int // a count of things like threads and parts
	rate   float64
	size   uint64
)

func (c *count) UnmarshalText(text []byte) error {
	n, err := units.ParseCount(string(text))
	*c = count(n)
	return err
}

func (c *number) UnmarshalText(text []byte) error {
	n, err := units.ParseCount(string(text))
	if n > math.MaxInt32 {
		return fmt.Errorf("%q is too large", text)
	}
	*c = number(n)
	return err
}

func (r *rate) UnmarshalText(text []byte) error {
	p, err := units.ParseRate(string(text))
	*r = rate(p)
	return err
}

func (s *size) UnmarshalText(text []byte) error {
	n, err := units.ParseSize(string(text))
	if err == nil && n == 0 {
		return errors.New("the size must be more than 0")
	}
	*s = size(n)
	return err
}

// machineFlags say how much of the machine a command may use.
type machineFlags struct {
	Threads number `group:"machine" placeholder:"N" help:"Threads to use (default: one for each core)."`
	Memory  size   `group:"machine" placeholder:"SIZE" help:"Peak memory, such as 8GiB (default: half of what there is)."`
	TempDir string `group:"machine" placeholder:"DIR" help:"Where to spool hashes (default: beside the output)."`
}

func (f machineFlags) options(secret *core.Secret) bulk.Options {
	return bulk.Options{Threads: int(f.Threads), Memory: uint64(f.Memory), TempDir: f.TempDir, Secret: secret}
}

// layoutFlags choose how a new filter places its bits.
type layoutFlags struct {
	Format string      `group:"filter" placeholder:"NAME" choices:"umbel guava spark bits-and-blooms" help:"File format: umbel (default), guava, spark or bits-and-blooms."`
	Layout core.Layout `group:"filter" placeholder:"NAME" choices:"line page textbook guava-legacy spark-v1" help:"line, page, textbook, guava-legacy or spark-v1 (default: by rate and format)."`
}

// layout returns 0 if the rate is left to choose.
func (f layoutFlags) layout() (core.Layout, error) {
	var usual core.Layout
	if f.Format != "" && f.Format != "umbel" {
		if usual.UnmarshalText([]byte(f.Format)) != nil || formatOf(usual) != f.Format {
			return 0, fmt.Errorf("--format: %q is not a format; the formats are umbel, guava, spark, bits-and-blooms", f.Format)
		}
	}
	switch {
	case f.Layout == 0:
		return usual, nil
	case f.Format != "" && formatOf(f.Layout) != f.Format:
		return 0, fmt.Errorf("--layout %v is written in the %s format, not --format %s", f.Layout, formatOf(f.Layout), f.Format)
	}
	return f.Layout, nil
}

func formatOf(layout core.Layout) string {
	return format.Header{Spec: core.Spec{Params: core.Params{Layout: layout}}}.Name()
}
