package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestBitsDependOnKeysAlone(t *testing.T) {
	keys := numberedKeys(1, 100_003)
	for _, sizing := range []string{"-n 8M", "-n 3M -p 1e-6", "-p 0.1%"} { // the first two outgrow 32 MiB's room
		t.Run(sizing, func(t *testing.T) {
			t.Parallel()
			d := newWorkDir(t)
			d.write("keys", keys)
			d.umbel(strings.Fields("build keys -o want " + sizing)...)
			want := d.read("want")
			for i, flags := range []string{
				"keys --threads 1", "keys --threads 7", "keys --memory 32MiB", "- --memory 32MiB", "- --threads 3",
				"keys --parts 1", "keys --parts 64 --threads 3", "- --parts 7 --memory 32MiB --temp-dir .",
			} {
				if _, stderr, status := d.try(keys, strings.Fields(fmt.Sprintf("build -o out%d %s %s", i, sizing, flags))...); status != 0 {
					t.Fatalf("%s: %s", flags, stderr)
				}
				d.umbel("union", fmt.Sprint("out", i), "--parts", "0", "-o", "got")
				d.same("got", want, flags)
			}

			random, shards := rand.New(rand.NewPCG(1, 2)), make([][]byte, 5)
			for line := range bytes.Lines(keys) {
				for range 1 + random.IntN(2) { // some keys are in two shards
					i := random.IntN(len(shards))
					shards[i] = append(shards[i], line...)
				}
			}
			union := []string{"union", "-o", "got"}
			for _, i := range random.Perm(len(shards)) {
				d.write("shard", shards[i])
				union = append(union, fmt.Sprint("shard", i))
				d.umbel("build", "shard", "--like", "want", "--parts", fmt.Sprint(3*i), "-o", union[len(union)-1])
			}
			d.umbel(union...)
			d.same("got", want, union)

			mixed := append(numberedKeys(200_000, 250_000), keys...)
			d.write("mixed", mixed)
			maybe := d.umbel("check", "want", "mixed", "--threads", "1")
			if !strings.HasSuffix(maybe, string(keys)) || maybe != d.umbel("check", "out6", "mixed", "--threads", "5") {
				t.Error("check misses keys, or changes their order")
			}
		})
	}
}

func TestDamageIsNeverAnAnswer(t *testing.T) {
	t.Parallel()
	d := newWorkDir(t)
	d.write("keys", numberedKeys(1, 9))
	d.umbel("build", "keys", "-o", "whole")
	whole := d.read("whole")
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 0xFF
		for _, damaged := range [][]byte{whole[:i], flipped} {
			d.write("damaged", damaged)
			if stdout, stderr, status := d.try(nil, "check", "damaged", "-e", "key-1"); status != 2 || stdout != "" || !strings.Contains(stderr, "damaged") {
				t.Errorf("byte %d of %d: status %d, %q, %q", i, len(damaged), status, stdout, stderr)
			}
		}
	}
}

func TestTypedKeysKeepTheirBytes(t *testing.T) {
	d := newWorkDir(t)
	keys := []string{"caf\xe9", "a,b", `back\,slash`, "-5", "--trim", "a=b", "smørrebrød", "日本語", "🌸"}
	lines := strings.Join(keys, "\n") + "\n"
	d.write("keys", []byte(lines))
	d.umbel("build", "keys", "-p", "1e-9", "-o", "f")
	args := []string{"check", "f", "-e", "", "-e", "caf\uFFFD", "-e", "a"}
	for _, key := range keys {
		args = append(args, "-e", key)
	}
	if got := d.umbel(args...); got != lines {
		t.Errorf("got %q", got)
	}
}

func TestOverfullMergeGivesASizeThatFits(t *testing.T) {
	for _, shards := range []int{10, 30} { // thirty fill every bit
		d, union, build := newWorkDir(t), []string{"union", "-o", "all"}, []string{"build", "-o", "refit"}
		for i := range shards {
			keys, filter := fmt.Sprint("keys", i), fmt.Sprint("filter", i)
			d.write(keys, numberedKeys(1000*i, 1000*i+999))
			d.umbel("build", keys, "-n", "1000", "-o", filter)
			union, build = append(union, filter), append(build, keys)
		}
		_, stderr, status := d.try(nil, union...)
		_, advice, _ := strings.Cut(stderr, " -n ")
		var fit int
		if _, err := fmt.Sscanf(advice, "%d", &fit); err != nil || status != 3 || fit < 1000*shards || fit > 2000*shards {
			t.Fatalf("status %d: %s", status, stderr)
		}
		d.umbel("check", "all", "-e", "key-1")
		d.umbel(append(build, "-n", fmt.Sprint(fit))...)
	}
}
