// Command bench times Umbel beside its peers and writes docs/performance.md.
// Run it from the root of the checkout, through the targets in bench.mk.
//
//	bench [flags] peers   each operation beside the fastest other library or tool
//	bench [flags] wide    each feature beside its nearest tuned neighbour
//	bench [flags] scale   one very large build within a memory budget
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"runtime/pprof"
	"slices"
	"sync"
	"syscall"
)

var (
	pattern = flag.String("rows", "", "run only the rows whose names match this regular expression")
	skip    = flag.String("skip", "", "leave out the rows whose names match this regular expression")
	list    = flag.Bool("list", false, "print the names of the rows, and run nothing")
	quick   = flag.Bool("quick", false, "use tiny inputs, and only check the answers")
	record  = flag.Bool("record", false, "keep the results, and rewrite the docs from them")
	profile = flag.String("cpuprofile", "", "write a CPU profile of this process to `file`")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	flag.Parse()
	defer cleanUp()
	go func() {
		interrupted, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		<-interrupted.Done()
		fail("interrupted")
	}()
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	switch flag.Arg(0) {
	case "peers":
		runTable("peers", peerRows(), reportPeers)
	case "wide":
		rowTime /= 4 // there are many rows, and they need only show what is far off
		runTable("wide", wideRows(), reportWide)
	case "scale":
		runScale()
	default:
		fail("name one of peers, wide and scale, after any flags")
	}
}

// runTable measures the chosen rows. It reports them with the results that earlier runs left for the others.
func runTable(table string, rows []row, report func([]result)) {
	wanted, unwanted := must(regexp.Compile("(?i)"+*pattern)), must(regexp.Compile("(?i)"+*skip))
	chosen := slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
		return !wanted.MatchString(r.name) || *skip != "" && unwanted.MatchString(r.name)
	})
	if len(chosen) == 0 {
		fail("no row matches %q; -list prints their names", *pattern)
	}
	saved := openLedger(table)
	for _, r := range chosen {
		if *list {
			fmt.Println(r.name)
			continue
		}
		log.SetPrefix("bench: " + r.name + ": ")
		result := r.measure()
		fmt.Println(result)
		if recording() {
			saved.add(result)
		}
	}
	log.SetPrefix("bench: ")
	if !recording() {
		return
	}
	if results, missing := saved.results(rows); missing > 0 {
		log.Printf("%s stays as it is until %d more rows have been run", page, missing)
	} else {
		report(results)
	}
}

func recording() bool { return *record && !*quick && !*list && *profile == "" }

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

var cleanUps struct {
	sync.Mutex
	steps []func()
}

func atExit(step func()) {
	cleanUps.Lock()
	defer cleanUps.Unlock()
	cleanUps.steps = append(cleanUps.steps, step)
}

// cleanUp keeps the lock, so that nothing more is started before the program ends.
func cleanUp() {
	cleanUps.Lock()
	for _, step := range slices.Backward(cleanUps.steps) {
		step()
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
