package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this test binary on PATH as umbel.
func TestMain(m *testing.M) {
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0") // or each run takes a second under -race
	testscript.Main(m, map[string]func(){"umbel": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", os.Getenv("GORACE"))
			env.Setenv("LESSONS", must(filepath.Abs("../../core/command/testdata/lessons")))
			env.Setenv("FOREIGN", foreignDir)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits STATUS COMMAND...: run a command that must end with this status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := statusOf(ts.Exec(args[1], args[2:]...)); strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
			// keys FILE FIRST LAST: write the lines key-FIRST to key-LAST.
			"keys": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), numberedKeys(must(strconv.Atoi(args[1])), must(strconv.Atoi(args[2]))), 0o666))
			},
			// bytes FILE TEXT: write text in which Go's escapes stand for bytes.
			"bytes": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(must(strconv.Unquote(`"`+args[1]+`"`))), 0o666))
			},
			// between LOW HIGH [FIELD]: stdout, or this field of it, is JSON for a number in the range.
			"between": func(ts *testscript.TestScript, _ bool, args []string) {
				var value any
				ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
				if len(args) > 2 {
					value = value.(map[string]any)[args[2]]
				}
				if n, ok := value.(float64); !ok || n < must(strconv.ParseFloat(args[0], 64)) || n > must(strconv.ParseFloat(args[1], 64)) {
					ts.Fatalf("got %v", value)
				}
			},
		},
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func statusOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return must(0, err)
}

func numberedKeys(first, last int) (lines []byte) {
	for i := first; i <= last; i++ {
		lines = fmt.Appendf(lines, "key-%d\n", i)
	}
	return lines
}

// A workDir is an empty directory to run umbel in.
type workDir struct {
	*testing.T
	path string
}

func newWorkDir(t *testing.T) workDir { return workDir{t, t.TempDir()} }

func (d workDir) read(name string) []byte { return must(os.ReadFile(filepath.Join(d.path, name))) }

func (d workDir) write(name string, data []byte) {
	if err := os.WriteFile(filepath.Join(d.path, name), data, 0o666); err != nil {
		d.Fatal(err)
	}
}

func (d workDir) command(args ...string) *exec.Cmd {
	cmd := exec.Command("umbel", args...)
	cmd.Dir = d.path
	return cmd
}

func (d workDir) try(stdin []byte, args ...string) (stdout, stderr string, status int) {
	var out, diagnostics strings.Builder
	cmd := d.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &out, &diagnostics
	status = statusOf(cmd.Run())
	return out.String(), diagnostics.String(), status
}

// umbel runs a command that must succeed, and returns its standard output.
func (d workDir) umbel(args ...string) string {
	d.Helper()
	stdout, stderr, status := d.try(nil, args...)
	if status != 0 {
		d.Fatalf("umbel %q: exit status %d\n%s", args, status, stderr)
	}
	return stdout
}

func (d workDir) info(filter string) (fields map[string]any) {
	d.Helper()
	if err := json.Unmarshal([]byte(d.umbel("info", filter, "--json")), &fields); err != nil {
		d.Fatal(err)
	}
	return fields
}

func (d workDir) same(name string, want []byte, how ...any) {
	d.Helper()
	if !bytes.Equal(d.read(name), want) {
		d.Errorf("%s has other bytes than it should %v", name, how)
	}
}
