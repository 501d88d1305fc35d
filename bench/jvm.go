package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/format"
)

// guavaBuilds goes from keys in memory to a file's bytes in memory, in a JVM that stays warm.
func guavaBuilds() []side {
	l := load{uuids, lines(10e6)}
	keys := l.keys(l.n, from(0))
	var file bytes.Buffer
	var f *core.Filter
	inspect := func() facts {
		if !bytes.Equal(file.Bytes(), must(os.ReadFile(scratch("guava.out")))) {
			fail("Guava's file and Umbel's differ")
		}
		return entrant{load: l, full: umbelBatch{f}}.facts()
	}
	ours := side{"Umbel", l.n, func() time.Duration {
		file.Reset()
		return timed(func() {
			f = must(core.New(core.Config{N: uint64(l.n), Layout: core.Guava}))
			check(f.AddStrings(keys))
			check(format.Write(&file, f))
		})
	}, inspect}

	java := exec.Command("java", "-Xmx3g", "-XX:+UseParallelGC", "-XX:+UseTransparentHugePages",
		"-cp", "/usr/share/java/guava.jar", "bench/guava/Partials.java", input("10M.txt"), scratch("guava.out"))
	java.Stderr = os.Stderr
	requests, replies := must(java.StdinPipe()), must(java.StdoutPipe())
	start(java)
	return []side{reusing(ours), {"Guava, 2 threads and putAll", l.n, func() (took time.Duration) {
		must(fmt.Fprintln(requests))
		must(fmt.Fscanln(replies, &took))
		return took
	}, inspect}}
}

// start runs a program until this one ends.
func start(cmd *exec.Cmd) {
	check(cmd.Start())
	atExit(func() {
		_ = cmd.Process.Signal(os.Interrupt) // it may have ended already
		_ = cmd.Wait()
	})
}

const sparkRow = "JVM: Spark job, 20M IDs"

// sparkJobs leaves the turns to compare.py, which needs one Spark session for both sides.
func sparkJobs() (figures []figure) {
	cmd := exec.Command(".tools/spark/bin/python", "bench/spark/compare.py", "--umbel", "dist/umbel",
		"--keys", strconv.Itoa(lines(20e6)), "--runs", strconv.Itoa(fewRounds), "--dir", scratch(""))
	var report struct {
		Sides []struct {
			Name       string
			Seconds    []float64
			Rate       float64 `json:"false_positive_rate"`
			BitsPerKey float64 `json:"bits_per_key"`
		}
	}
	check(json.Unmarshal([]byte(output(cmd)), &report))
	for _, s := range report.Sides[:2] { // Umbel's job as it runs by default, and Spark's own
		f := summarize(s.Name, s.Seconds)
		f.Nanos *= 1e9
		f.facts = facts{Rate: s.Rate, BitsPerKey: s.BitsPerKey}
		figures = append(figures, f)
	}
	return figures
}
