package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// home holds the results of earlier runs, and the scratch directory.
const home = ".tools/bench"

// scratch returns the path of a file that lasts until the program ends.
// It is in the checkout, because the system's temporary directory may be no disk.
func scratch(name string) string {
	return filepath.Join(shared(func() string {
		check(os.MkdirAll(home, 0o777))
		dir := must(filepath.Abs(must(os.MkdirTemp(home, "scratch-"))))
		atExit(func() { os.RemoveAll(dir) })
		return dir
	}, "scratch"), name)
}

// shell prepares a command line to run in the scratch directory, making the inputs that it names.
// It sees the built umbel, as many threads as the row has, and the counts that -quick shrinks.
func shell(line string) *exec.Cmd {
	for word := range strings.FieldsSeq(line) {
		if _, ok := inputs[word]; ok {
			input(word)
		}
	}
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = scratch("")
	cmd.Env = append(cmd.Environ(),
		"PATH="+must(filepath.Abs("dist"))+string(filepath.ListSeparator)+os.Getenv("PATH"),
		fmt.Sprint("GOMAXPROCS=", runtime.GOMAXPROCS(0)))
	for _, n := range []int{2e6, 5e6, 20e6, 100e6} {
		cmd.Env = append(cmd.Env, fmt.Sprint("N", count(n), "=", lines(n)))
	}
	return cmd
}

// execute runs cmd and returns how long it took. Its standard output is dropped, unless cmd keeps it.
func execute(cmd *exec.Cmd) time.Duration {
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	var err error
	took := timed(func() { err = cmd.Run() })
	if err != nil {
		fail("%s: %v\n%s", cmd, err, &complaints)
	}
	return took
}

func output(cmd *exec.Cmd) string {
	var text strings.Builder
	cmd.Stdout = &text
	execute(cmd)
	return strings.TrimSpace(text.String())
}

// A job is a command line to time. What it writes, it writes to "out".
type job struct {
	line  string
	proof string // a command line that succeeds only if the job was done right
}

func removeOut() { check(os.RemoveAll(scratch("out"))) }

func (j job) side(name string, work int) side {
	shell(j.line + " " + j.proof) // makes the inputs now, on all threads
	return side{name, work, func() time.Duration {
		removeOut()
		return execute(shell(j.line))
	}, func() facts {
		// A child of this process would inherit its peak, so GNU time stands between them.
		removeOut()
		execute(shell("env time -o peak -f %M sh -c '" + j.line + "'"))
		execute(shell(j.proof))
		return facts{Peak: 1024 * float64(number("cat peak"))}
	}}
}

// number returns the number that a command line prints.
func number(line string) int { return must(strconv.Atoi(output(shell(line)))) }

// with returns s with a rate and size, which measure finds after s has been inspected.
func (s side) with(measure func() (rate, bitsPerKey float64)) side {
	inspect := s.inspect
	s.inspect = func() facts {
		f := inspect()
		f.Rate, f.BitsPerKey = measure()
		return f
	}
	return s
}
