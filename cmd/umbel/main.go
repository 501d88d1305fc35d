// Umbel builds, merges and queries Bloom filters. `umbel --help` lists its commands.
//
// This package holds flags and printing only. The work is done by core/bulk,
// core/keyfile, core/command and core/measure.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/format"
)

// version is set by -ldflags "-X main.version=...".
var version string

type grammar struct {
	Build      buildCommand      `cmd:"" group:"keys" help:"Build a filter from files of keys."`
	Add        addCommand        `cmd:"" group:"keys" help:"Add keys to a filter."`
	Check      checkCommand      `cmd:"" group:"keys" help:"Print the lines that may be in a filter."`
	Union      unionCommand      `cmd:"" group:"combine" help:"Merge filters into one that holds all their keys."`
	Intersect  intersectCommand  `cmd:"" group:"combine" help:"Make a filter of the keys common to several."`
	Fold       foldCommand       `cmd:"" group:"combine" help:"Shrink a filter that has room to spare."`
	Estimate   estimateCommand   `cmd:"" group:"measure" help:"Estimate the number of keys in a filter."`
	Compare    compareCommand    `cmd:"" group:"measure" help:"Estimate how much two filters overlap."`
	Info       infoCommand       `cmd:"" group:"measure" help:"Verify a filter and describe it."`
	Plan       planCommand       `cmd:"" group:"measure" help:"Show what a filter would cost, before building it."`
	Script     runCommand        `cmd:"" group:"more" name:"run" help:"Run a script of INIT, ADD, UNION and the rest."`
	Bench      benchCommand      `cmd:"" group:"more" help:"Time the kernels and filter operations on this machine."`
	Completion completionCommand `cmd:"" group:"more" help:"Print the completion script for bash, zsh or fish."`
	Complete   completeCommand   `cmd:"" hidden:""`
	Spark      sparkCommands     `embed:""`

	Version kong.VersionFlag `help:"Print the version."`
}

const description = `Umbel builds, merges and queries Bloom filters.

  umbel build monday.txt -n 10M -o monday.bloom
  umbel build tuesday.txt --like monday.bloom -o tuesday.bloom
  umbel union monday.bloom tuesday.bloom -o week.bloom
  umbel check week.bloom -e alice`

func newParser() *kong.Kong {
	return kong.Must(new(grammar),
		kong.Name("umbel"),
		kong.Description(description),
		kong.Vars{"version": "umbel " + versionName()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, WrapUpperBound: 100}),
		kong.Groups{
			"keys": "Keys:", "combine": "Combining:", "measure": "Measuring:", "more": "More:",
			"filter": "The filter:", "input": "Reading keys:", "machine": "Using the machine:",
		},
		kong.WithHyphenPrefixedParameters(true), // -e -5
		exactStrings,
	)
}

func versionName() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// An app is what a command runs in.
type app struct {
	ctx                   context.Context
	stdin, stdout, stderr *os.File
	stdinTaken            bool
}

// An exitStatus, as an error, ends the program with nothing more to say.
type exitStatus int

const (
	exitNoLines     exitStatus = 1
	exitError       exitStatus = 2
	exitOverfull    exitStatus = 3
	exitInterrupted exitStatus = 130
)

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

func main() {
	a := &app{ctx: context.Background(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	err := a.run(os.Args[1:])
	if err == nil || errors.Is(err, syscall.EPIPE) { // whoever was reading has seen enough
		return
	}
	status, said := errors.AsType[exitStatus](err)
	if !said {
		a.say("umbel: %v", err)
		if errors.Is(err, format.ErrNotAFilter) {
			a.say("If it holds keys, make a filter of it first with 'umbel build'.")
		}
		status = exitError
	}
	os.Exit(int(status))
}

func (a *app) run(args []string) error {
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(args[1:], "--help")
	}
	parser := newParser()
	var parsed *kong.Context
	ordered, err := flagsFirst(parser.Model.Node, args)
	if err == nil {
		parsed, err = parser.Parse(ordered)
	}
	if err != nil {
		name := "umbel"
		if node := findCommand(parser.Model.Node, args[0]); node != nil {
			name = node.FullPath()
		}
		a.say("umbel: %v\nSee '%s --help'.", err, name)
		return exitError
	}
	if _, err := core.Kernel(); err != nil {
		return err
	}
	return parsed.Run(a)
}

// say writes a line to standard error.
func (a *app) say(text string, args ...any) { fmt.Fprintf(a.stderr, text+"\n", args...) }
