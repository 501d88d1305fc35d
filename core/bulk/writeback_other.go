//go:build !linux

package bulk

import "os"

func startWriteback(*os.File, int64, int64) {}
