package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	parquet "github.com/parquet-go/parquet-go/bloom"
	"github.com/zeebo/xxh3"

	"github.com/umbel/umbel/core/format"
)

// Every side here reads from the page cache and, if it writes a file, syncs it.

var build20M = job{"umbel build -n $N20M 20M.txt -o out", holdsAll("out", "20M.txt", "$N20M")}

func holdsAll(filter, keys, n string) string {
	return fmt.Sprintf("test $( umbel check -c %s %s ) = %s", filter, keys, n)
}

// accuracy measures a filter of the 20M keys by a command that prints the lines it finds.
func accuracy(finder, filter string) (rate, bitsPerKey float64) {
	found := number(fmt.Sprintf("head -n $N2M 20M-strangers.txt | %s %s | wc -l", finder, filter))
	return float64(found) / float64(lines(2e6)), 8 * float64(sizeOf(filter)) / float64(lines(20e6))
}

func umbelAccuracy() (rate, bitsPerKey float64) { return accuracy("umbel check", "20M.umbel") }
func dcsoAccuracy() (rate, bitsPerKey float64)  { return accuracy("bloom check", "20M.bloom") }

func dcsoBuild(out string) string {
	rate, _ := umbelAccuracy()
	return fmt.Sprintf("bloom create -n $N20M -p %g %s < 20M.txt", rate, out)
}

func buildAgainstDCSO() []side {
	peer := job{dcsoBuild("out"), "test $( bloom check out < 2M.txt | wc -l ) = $N2M"}
	return []side{build20M.side("Umbel", 1).with(umbelAccuracy), peer.side("DCSO bloom", 1).with(dcsoAccuracy)}
}

func checkAgainstDCSO(keys string) []side {
	ours := job{"umbel check 20M.umbel " + keys, "umbel check 20M.umbel 2M.txt | cmp - 2M.txt"}
	peer := job{"bloom check 20M.bloom < " + keys, "bloom check 20M.bloom < 2M.txt | cmp - 2M.txt"}
	return []side{ours.side("Umbel", 1).with(umbelAccuracy), peer.side("DCSO bloom", 1).with(dcsoAccuracy)}
}

// buildAgainstScanner runs the peer in this process, which spares it the start-up and the fresh memory that Umbel pays for.
func buildAgainstScanner() []side {
	rate, _ := umbelAccuracy()
	l, keys := load{uuids, lines(20e6)}, input("20M.txt")
	bits := int(l.bitsPerKey(bestGo, rate) * float64(l.n))
	f := bestGo.new(l.n, bits).(splitBlock)
	peer := side{"bufio.Scanner + " + bestGo.name, 1, func() time.Duration {
		removeOut()
		return timed(func() {
			f.clear()
			scanInto(parquet.SplitBlockFilter(f), keys)
			writeSynced(func(out *os.File) { must(out.Write(parquet.SplitBlockFilter(f).Bytes())) })
		})
	}, func() facts {
		if members := l.members(min(l.n, 1e6)); hits(f, members) != len(members) {
			fail("the Scanner loop lost keys")
		}
		return entrant{load: l, full: f}.facts()
	}}
	return []side{build20M.side("Umbel", 1).with(umbelAccuracy), peer}
}

func scanInto(f parquet.SplitBlockFilter, path string) {
	file := must(os.Open(path))
	defer file.Close()
	scanner := bufio.NewScanner(file)
	scanner.Buffer(make([]byte, 256<<10), 64<<20)
	hashes := make([]uint64, 0, len(hashRun{}))
	for scanner.Scan() {
		if hashes = append(hashes, xxh3.Hash(scanner.Bytes())); len(hashes) == cap(hashes) {
			f.InsertBulk(hashes)
			hashes = hashes[:0]
		}
	}
	f.InsertBulk(hashes)
	check(scanner.Err())
}

func writeSynced(write func(*os.File)) {
	out := must(os.Create(scratch("out")))
	write(out)
	check(out.Sync())
	check(out.Close())
}

// merged times a merge of eight files, and holds the output against the same merge in memory.
func merged(verb string, m merger, work int) side {
	s := job{"umbel " + verb + " -o out " + eachIn("8-filters"), "true"}.side("umbel "+verb, work)
	inspect := s.inspect
	s.inspect = func() facts {
		f := inspect()
		want := noise(sized(large), 0).Clone()
		m.merge(want, noises(sized(large), 8)[1:])
		if got := must(format.Unmarshal(must(os.ReadFile(scratch("out"))))); !got.Equal(want) {
			fail("the output is not the %s of the inputs", verb)
		}
		return f
	}
	return s
}

// eachIn expands to the files in one of the input directories.
func eachIn(dir string) string { return "$( find " + dir + " -type f )" }

func unionAgainstCopy() []side {
	return []side{merged("union", unions[0], 1), plainIO(1, true, filesIn("8-filters")...)}
}

func filesIn(dir string) []string { return must(filepath.Glob(filepath.Join(input(dir), "*"))) }

const readAndWrite = "reading the files, writing one"

// plainIO reads files of one size on two threads and, if asked, writes one more. It looks at no byte.
func plainIO(work int, write bool, paths ...string) side {
	size := must(os.Stat(paths[0])).Size()
	pass := func(out io.WriterAt) {
		var files []*os.File
		for _, path := range paths {
			file := must(os.Open(path))
			defer file.Close()
			files = append(files, file)
		}
		var group sync.WaitGroup
		for half := range int64(2) {
			group.Go(func() { copyRange(out, files, half*size/2, (half+1)*size/2) })
		}
		group.Wait()
	}
	if !write {
		return side{name: "reading the files", work: work, run: func() time.Duration { return timed(func() { pass(nil) }) }}
	}
	return side{name: readAndWrite, work: work, run: func() time.Duration {
		removeOut()
		return timed(func() { writeSynced(func(out *os.File) { pass(out) }) })
	}}
}

func copyRange(out io.WriterAt, files []*os.File, from, to int64) {
	buffer := make([]byte, 256<<10)
	for ; from < to; from += int64(len(buffer)) {
		buffer = buffer[:min(int64(len(buffer)), to-from)]
		for _, file := range files {
			must(file.ReadAt(buffer, from))
		}
		if out != nil {
			must(out.WriteAt(buffer, from))
		}
	}
}
