//go:build system && unix

package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAKilledJobLeavesTheOldFilterOrTheNew(t *testing.T) {
	d, random := newWorkDir(t), rand.New(rand.NewPCG(1, 2))
	d.write("old-keys", numberedKeys(1, 1000))
	d.write("keys", numberedKeys(1, 300_000))
	d.umbel("build", "keys", "-n", "5M", "-o", "new")
	d.umbel("build", "old-keys", "--like", "new", "-o", "old")
	outcomes := map[string]string{string(d.read("old")): "old", string(d.read("new")): "new"}

	counts := map[string]int{}
	jobs := []string{"build keys -n 5M -o out", "build keys -n 5M --memory 32MiB -o out", "add out keys", "union out new -o out"}
	for _, parts := range []string{"0", "8"} {
		for _, job := range jobs {
			args := strings.Fields(job)
			if args[0] == "build" && parts != "0" {
				args = append(args, "--parts", parts)
			}
			// What a killed job leaves behind stays, so that the next must cope with it.
			reset := func() { d.umbel("union", "old", "-o", "out", "--parts", parts) }
			reset()
			began := time.Now()
			d.umbel(args...)
			lifetime := time.Since(began)

			for killed := 0; killed < 25; {
				reset()
				cmd, _, _ := d.start(args...)
				time.Sleep(time.Duration(random.Int64N(int64(lifetime))))
				_ = cmd.Process.Kill()
				if cmd.Wait() == nil {
					lifetime -= lifetime / 10 // it had finished
					continue
				}
				killed++
				d.umbel("union", "out", "-o", "whole", "--parts", "0")
				outcome := outcomes[string(d.read("whole"))]
				if counts[outcome]++; outcome == "" {
					t.Fatalf("%s left neither the old filter nor the new", args)
				}
			}
		}
		if err := os.RemoveAll(filepath.Join(d.path, "out")); err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("after a kill, the output was: %v", counts)
}
