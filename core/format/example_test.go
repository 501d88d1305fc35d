package format_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/format"
)

// A filter that Guava reads with BloomFilter.readFrom(in, Funnels.longFunnel()).
func Example_guava() {
	f, _ := core.New(core.Config{N: 1000, Layout: core.Guava, Keys: core.Int64})
	_ = f.AddUint64(42)
	var file bytes.Buffer
	if err := format.Write(&file, f); err != nil {
		log.Fatal(err)
	}

	loaded, err := format.Read(&file)
	if err != nil {
		log.Fatal(err)
	}
	_ = loaded.SetEncoding(core.Int64) // Guava's files do not record it
	fmt.Println(loaded.HasUint64(42))
	// Output: true <nil>
}
