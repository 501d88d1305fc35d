package bulk

import (
	"cmp"
	"math"
	"runtime"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/units"
)

// Options says what a job may use. The zero value suits most. The bits never depend on it.
type Options struct {
	// Threads is the most goroutines to keep busy. 0 means one for each core.
	Threads int
	// Memory bounds the resident size of a process that does nothing else, in bytes.
	// It is at least 32 MiB. 0 means half of what the machine or its cgroup has.
	Memory uint64
	// TempDir is where hashes are spooled. By default that is beside the output.
	TempDir string
	// Secret is needed to add or check keys, if the filter was built with one.
	Secret *core.Secret
	// Progress, if set, is called as work is done, from several goroutines.
	Progress func(Progress)
}

// Progress reports on one stage of a job.
type Progress struct {
	Stage string
	// Done and Total count bytes. A Total of 0 announces a stage that reads keys,
	// of which only their source knows how many are left, or one that waits.
	Done, Total uint64
}

// What Memory must leave for things other than the filter.
const (
	processBytes = 24 << 20 // the program and the runtime
	workerBytes  = 4 << 20  // one goroutine's buffers, the source's among them
	minMemory    = 32 << 20
)

// Workers returns the number of goroutines that a job will use, within Threads and Memory.
func (o Options) Workers() int {
	affordable := (max(o.memory(), minMemory) - processBytes) / 2 / workerBytes
	return int(min(uint64(cmp.Or(max(o.Threads, 0), runtime.GOMAXPROCS(0))), affordable, 1024))
}

func (o Options) check() error {
	if o.memory() < minMemory {
		return failure(core.ErrLimit, "the memory budget is %s, and the least is 32 MiB (%s)", units.Size(o.Memory), units.Size(minMemory))
	}
	return nil
}

// room returns the bytes that filters and hashes may take.
func (o Options) room() uint64 {
	return min(o.memory()-processBytes-uint64(o.Workers())*workerBytes, math.MaxInt/2)
}

func (o Options) memory() uint64 {
	if o.Memory != 0 {
		return o.Memory
	}
	return defaultMemory()
}

var defaultMemory = sync.OnceValue(func() uint64 {
	total := cmp.Or(memory.TotalMemory(), 2<<30)
	if limit, err := memlimit.FromCgroup(); err == nil {
		total = min(total, limit)
	}
	return max(total/2, minMemory)
})

func (o Options) report(p Progress) {
	if o.Progress != nil {
		o.Progress(p)
	}
}
