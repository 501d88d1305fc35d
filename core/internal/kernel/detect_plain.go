//go:build !(amd64 || arm64) || purego

package kernel

// Supported lists the sets this machine can run, slowest first.
func Supported() []Set { return []Set{Plain} }
