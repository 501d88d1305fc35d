package bulk

import (
	"bytes"
	"path/filepath"
	"testing"
)

// SetDefaultMemory stands in for a machine with twice this much.
func SetDefaultMemory(t testing.TB, size uint64) {
	old := defaultMemory
	defaultMemory = func() uint64 { return size }
	t.Cleanup(func() { defaultMemory = old })
}

func FuzzManifest(f *testing.F) {
	f.Add(newManifest([]uint64{1, 1 << 63}).marshal())
	f.Add([]byte(`{"format":"umbel-parts","version":1,"parts":[{"file":"part-0000-/../../../../../.umbel","checksum":"/../../../../../"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := parseManifest(bytes.NewReader(data))
		for _, p := range m.Parts {
			if err == nil && (!isPartName(p.File) || filepath.Base(p.File) != p.File) {
				t.Errorf("accepted the part %q", p.File)
			}
		}
	})
}
