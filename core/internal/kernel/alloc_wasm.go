package kernel

import (
	"runtime"
	"unsafe"
)

// WebAssembly has 4 GiB of addresses, and never gives any back. The runtime puts its own
// records between the regions that it grows by, so the room of two freed filters does not
// join up, and a few ever larger ones would use up the addresses.
const (
	collectEvery = 32 << 20
	crowded      = 1280 << 20 // until here the memory grows only as needed, for the sake of phones
	reserve      = 2560 << 20
)

var heap struct {
	sinceCollection, top uintptr
	reserved             bool
	hold                 []byte
}

// allocate reuses the room of freed filters and, once the memory is crowded, grows it by one last region.
func allocate(n int) []uint64 {
	size := 8 * uintptr(n)
	if !heap.reserved && heap.top+size > crowded {
		heap.hold = make([]byte, reserve) // untouched, so it takes addresses and no memory
		heap.hold, heap.reserved, heap.sinceCollection = nil, true, collectEvery
	}
	if heap.sinceCollection += size; heap.sinceCollection >= collectEvery {
		runtime.GC()
		heap.sinceCollection = 0
	}
	words := make([]uint64, n)
	heap.top = max(heap.top, uintptr(unsafe.Pointer(unsafe.SliceData(words)))+size)
	return words
}
