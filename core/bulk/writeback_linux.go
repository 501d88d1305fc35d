package bulk

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback has the disk begin on what was just written, a few megabytes at a time,
// so that the final sync has little left to wait for.
func startWriteback(file *os.File, offset, size int64) {
	const stretch = 4 << 20
	if passed := (offset + size) / stretch; passed > offset/stretch && passed > 1 {
		// The stretch before the last, which other goroutines have finished too.
		_ = unix.SyncFileRange(int(file.Fd()), (passed-2)*stretch, stretch, unix.SYNC_FILE_RANGE_WRITE)
	}
}
