package keys_test

import (
	"fmt"
	"testing"

	"github.com/umbel/umbel/core/keys"
)

type discard struct{}

func (discard) Take(*keys.Batch) error { return nil }

func BenchmarkParser(b *testing.B) {
	for _, c := range []struct {
		name, format string
		column       keys.Column
	}{
		{name: "UUID", format: "%036x\n"},
		{name: "CRLF", format: "%036x\r\n"},
		{"hash and count", "%040X:%[1]d\r\n", keys.Column{Delimiter: ':'}},
		{"quoted", "\"%040X\",\"%032[1]X\",\"%[1]d.dll\",%[1]d,\"362\",\"\"\r\n", keys.Column{Delimiter: ',', Index: 1, Fields: 6}},
	} {
		b.Run(c.name, func(b *testing.B) {
			const lines = 4000
			var text []byte
			for i := range lines {
				text = fmt.Appendf(text, c.format, i*i)
			}
			p := keys.Parser{Sink: discard{}}
			parse := p.Lines
			if c.column.Delimiter != 0 {
				parse = func(text []byte) error { return p.Records(text, c.column) }
			}
			for b.Loop() {
				if err := parse(text); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(p.Keys), "ns/key")
		})
	}
}
