// Command bench times Umbel beside its peers and writes docs/performance.md.
// Run it from the root of the checkout, through the targets in bench.mk.
//
//	bench [flags] peers   each operation beside the fastest other library or tool
//	bench [flags] wide    each feature beside its nearest tuned neighbour
//	bench [flags] scale   one very large build within a memory budget
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime/pprof"
	"slices"
)

var (
	pattern = flag.String("rows", "", "run only the rows whose names match this regular expression")
	skip    = flag.String("skip", "", "leave out the rows whose names match this regular expression")
	list    = flag.Bool("list", false, "print the names of the rows, and run nothing")
	quick   = flag.Bool("quick", false, "use tiny inputs, check the answers, and record nothing")
	profile = flag.String("cpuprofile", "", "write a CPU profile of this process to `file`, and record nothing")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	flag.Parse()
	defer cleanUp()
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	switch flag.Arg(0) {
	case "peers":
		runTable(peerRows())
	default:
		fail("name one of peers, wide and scale, after any flags")
	}
}

func runTable(rows []row) {
	wanted, unwanted := must(regexp.Compile("(?i)"+*pattern)), must(regexp.Compile("(?i)"+*skip))
	rows = slices.DeleteFunc(rows, func(r row) bool {
		return !wanted.MatchString(r.name) || *skip != "" && unwanted.MatchString(r.name)
	})
	if len(rows) == 0 {
		fail("no row matches %q; -list prints their names", *pattern)
	}
	for _, r := range rows {
		if *list {
			fmt.Println(r.name)
			continue
		}
		log.SetPrefix("bench: " + r.name + ": ")
		fmt.Println(r.measure())
	}
}

// sized returns n, or much less under -quick.
func sized(n int) int {
	if *quick {
		return min(n, 1<<15)
	}
	return n
}

// A benchmark has no use for a run that went wrong, so any error ends it.

func fail(format string, args ...any) {
	cleanUp()
	log.Fatalf(format, args...)
}

func check(err error) {
	if err != nil {
		fail("%v", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

var cleanUps []func()

func cleanUp() {
	for _, undo := range slices.Backward(cleanUps) {
		undo()
	}
}

var fixtures = map[string]any{}

// shared makes a costly input once, for all the rows that ask for it by the same key.
func shared[T any](create func() T, key ...any) T {
	name := fmt.Sprintf("%T %v", create, key)
	if _, ok := fixtures[name]; !ok {
		fixtures[name] = create()
	}
	return fixtures[name].(T)
}
