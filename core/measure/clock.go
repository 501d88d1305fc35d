//go:build !js

package measure

import "time"

var epoch = time.Now()

// now returns the seconds since some fixed moment.
func now() float64 { return time.Since(epoch).Seconds() }
