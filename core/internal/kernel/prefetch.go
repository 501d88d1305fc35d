//go:build (amd64 || arm64) && !purego

package kernel

// PrefetchLines asks the processor to start loading the block of each hash.
//
//go:noescape
func PrefetchLines(l *Lines, hashes []uint64)
