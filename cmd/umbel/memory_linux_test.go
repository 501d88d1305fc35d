//go:build !race

package main

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// peakMemory watches a command's high-water mark. Its rusage would not do:
// a child starts with the peak of its parent.
func (d workDir) peakMemory(args string) (bytes int) {
	highWater := regexp.MustCompile(`VmHWM:\s*(\d+) kB`)
	cmd, stdin, _ := d.start(strings.Fields(args)...)
	stdin.Close()
	for ; ; time.Sleep(time.Millisecond) {
		status, _ := os.ReadFile("/proc/" + strconv.Itoa(cmd.Process.Pid) + "/status")
		found := highWater.FindSubmatch(status)
		if found == nil {
			break
		}
		bytes = must(strconv.Atoi(string(found[1]))) << 10
	}
	if err := cmd.Wait(); err != nil || bytes == 0 {
		d.Fatalf("%s: %v, with %d bytes seen", args, err, bytes)
	}
	return bytes
}

func TestLargeFiltersTakeLittleMemory(t *testing.T) {
	d := newWorkDir(t)
	d.write("keys", numberedKeys(1, 1_000_000))
	for _, c := range []struct {
		args string
		most int
	}{
		{"build keys -n 213M --memory 64MiB -o f", 64 << 20}, // a filter of 256 MiB
		{"check f keys -c --memory 64MiB", 64 << 20},
		{"union f f f f f f f f -o out", 100e6},
	} {
		if peak := d.peakMemory(c.args); peak > c.most {
			t.Errorf("%s took %d MiB", c.args, peak>>20)
		}
	}
}
