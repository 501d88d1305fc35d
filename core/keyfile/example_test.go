package keyfile_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/umbel/umbel/core/keyfile"
	"github.com/umbel/umbel/core/keys"
)

type printer struct{}

func (printer) Take(b *keys.Batch) error {
	for _, key := range b.Text {
		fmt.Printf("%s\n", key)
	}
	return nil
}

func ExampleOpen() {
	export := strings.NewReader("ID,Name\n1,\"Lee, Ann\"\n2,Bo\n3\n")
	source, err := keyfile.Open(nil, keyfile.Options{Column: "name", Stdin: export})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(source.Scan(context.Background(), []keys.Sink{printer{}}))
	// Output:
	// Lee, Ann
	// Bo
	// standard input: line 4: there is no column 2: split at ',', the record ends after column 1
}
