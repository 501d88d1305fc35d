// Package kernel holds Umbel's inner loops, and all of its assembly and unsafe code.
//
// Each loop is written once in plain Go. A vector version takes as much of the
// input as suits its width and leaves the rest to the plain one.
package kernel

import (
	"errors"
	"strconv"
	"strings"
)

// A Set is one implementation of every kernel.
type Set uint8

// The kernel sets. Only those that [Supported] lists may be called.
const (
	Plain Set = iota
	AVX2
	AVX512
	NEON
)

// Active is the set in use: the one named by UMBEL_KERNEL, or else the fastest.
var Active, errChoice = choose(requested(), Supported())

// ChoiceError returns an error if UMBEL_KERNEL names a set that cannot run here.
func ChoiceError() error { return errChoice }

func (s Set) String() string {
	return [...]string{"plain", "avx2", "avx512", "neon"}[s]
}

func choose(name string, supported []Set) (Set, error) {
	fastest := supported[len(supported)-1]
	if name == "" {
		return fastest, nil
	}
	var names []string
	for _, s := range supported {
		if strings.EqualFold(name, s.String()) {
			return s, nil
		}
		names = append(names, s.String())
	}
	return fastest, errors.New("UMBEL_KERNEL is " + strconv.Quote(name) +
		", but the kernels on this machine are " + strings.Join(names, ", "))
}
