package bulk_test

import (
	"flag"
	"testing"
)

// Property tests are seeded and short. Flags on the command line override both.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "15")
	m.Run()
}
