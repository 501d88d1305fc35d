//go:build !js

package kernel

import "os"

func requested() string { return os.Getenv("UMBEL_KERNEL") }
