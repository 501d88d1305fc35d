package main

import (
	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/bulk"
)

// sparkCommands are the hidden subcommands that the Spark job runs on its executors.
type sparkCommands struct {
	Spark sparkCommand `cmd:"" hidden:"" help:"Run one step of the Spark job, on frames from standard input."`
}

// sparkCommand has the flags of the whole job, which each of its steps is given.
type sparkCommand struct {
	Step string `arg:"" enum:"count,plan,read,assemble,commit" help:"count, plan, read, assemble or commit."`

	Output     string `required:"" help:"What messages call the output."`
	Tasks      number `required:"" help:"The number of tasks that read keys."`
	Owner      number `help:"Whose parts to assemble."`
	N          *count `short:"n" name:"capacity"`
	Rate       rate   `short:"p"`
	Parts      number `default:"64"`
	Seed       count
	Layout     core.Layout
	Keys       core.Encoding
	Trim       bool
	Column     string
	Delimiter  string
	MergeLimit size `default:"128MiB"`
}

func (c *sparkCommand) Run(a *app) error {
	r := bulk.Remote{
		Config: core.Config{Rate: float64(c.Rate), Layout: c.Layout, Seed: uint64(c.Seed), Keys: c.Keys, Trim: c.Trim},
		Output: bulk.Output{Path: c.Output, Parts: int(c.Parts)},
		Tasks:  int(c.Tasks), MergeLimit: uint64(c.MergeLimit), Column: c.Column, Delimiter: c.Delimiter,
	}
	if c.N != nil {
		r.Config.N = max(uint64(*c.N), 1) // 0 would ask for a count
	}
	switch c.Step {
	case "count":
		return r.Count(a.ctx, a.stdin, a.stdout)
	case "plan":
		// Refuse bad flags here, and not in every task.
		if _, err := a.openKeys(nil, keyFlags{Column: c.Column, Delimiter: c.Delimiter}, c.Trim); err != nil {
			return err
		}
		return r.Plan(a.stdin, a.stdout)
	case "read":
		return r.Read(a.ctx, a.stdin, a.stdout)
	case "assemble":
		return r.Assemble(int(c.Owner), a.stdin, a.stdout)
	}
	result, err := r.Commit(a.ctx, a.stdin, a.stdout)
	if err != nil {
		return err
	}
	return c.report(a, result)
}

func (c *sparkCommand) report(a *app, r bulk.RemoteResult) error {
	route := "merged their partials"
	if r.Shuffled {
		route = "shuffled their hashes"
	}
	a.say("Read %s in %s, and %s. Skipped %s and %s.", counted(r.Keys, "key"), counted(uint64(c.Tasks), "task"),
		route, counted(r.Nulls, "null"), counted(r.Counts.Empty, "empty key"))
	a.summarize(c.Output, r.Result)
	a.noteKeys(r.Counts)
	return a.judge(c.Output, r.Result, c.Rate)
}
