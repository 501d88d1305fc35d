package keys_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/keys"
)

// A collector keeps the keys it is given, and refuses the key "bad".
type collector []string

func (c *collector) Take(b *keys.Batch) error {
	for i, key := range b.Text {
		if string(key) == "bad" {
			return &core.KeyError{Index: i}
		}
		*c = append(*c, string(key))
	}
	return nil
}

func ExampleSplitter() {
	var got collector
	s := keys.NewSplitter(&got, false)
	fmt.Fprint(s, "\ufeffred\r\ngre")
	fmt.Fprint(s, "en\n\nblue")
	err := s.Close()
	fmt.Println(got, err)
	// Output: [red green blue] <nil>
}

var lineEnd = regexp.MustCompile("\r\n|\r|\n")

// split is the rule for key files, written plainly.
func split(text string, trim bool) (list []string, counts keys.Counts, badLine uint64) {
	lines := lineEnd.Split(strings.TrimPrefix(text, "\ufeff"), -1)
	if last := len(lines) - 1; lines[last] == "" {
		lines = lines[:last]
	}
	for i, line := range lines {
		inner := strings.TrimSpace(line)
		if line == "bad" {
			return list, counts, uint64(i + 1)
		}
		if line == "" || trim && inner == "" {
			counts.Empty++
			continue
		}
		list = append(list, line)
		counts.Keys++
		if !trim && inner != line {
			counts.Spaced++
		}
		if strings.HasPrefix(line, "\ufeff") {
			counts.Marked++
		}
	}
	return list, counts, 0
}

func checkSplitter(t *testing.T, text string, size int, trim bool) {
	var got collector
	s := keys.NewSplitter(&got, trim)
	for chunk := range slices.Chunk([]byte(text), size) {
		_, _ = s.Write(chunk) // Close repeats the error
		clear(chunk)
	}
	err := s.Close()
	if _, refusal := keys.Sniff([]byte(text)); refusal != nil {
		if err == nil || err.Error() != refusal.Error() || got != nil {
			t.Fatalf("got %q, %v; want %v", got, err, refusal)
		}
		return
	}
	want, counts, badLine := split(text, trim)
	if bad, ok := errors.AsType[*keys.LineError](err); ok && bad.Line == badLine && slices.Equal(got, want) {
		return
	}
	if err != nil || badLine != 0 || !slices.Equal(got, want) || s.Counts() != counts {
		t.Fatalf("got %q, %+v, %v; want %q, %+v, bad line %d", got, s.Counts(), err, want, counts, badLine)
	}
}

func FuzzSplitter(f *testing.F) {
	for _, text := range []string{"", "\ufeffa\r\nb\nc", "\r\r\n\n a\n\xe9\r", "a\n\nbad\n", "PK\x03\x04", " \n\ufeff\u3000"} {
		f.Add(text, uint8(0), true)
	}
	f.Fuzz(func(t *testing.T, text string, size uint8, trim bool) {
		checkSplitter(t, text, int(size)+1, trim)
		checkSplitter(t, strings.Repeat("x", keys.HeadSize)+text, int(size)+1, trim)
	})
}

func TestManyBatchesInChunksOfAnySize(t *testing.T) {
	var text strings.Builder
	for i := range 3 * keys.MaxBatch {
		fmt.Fprint(&text, strings.Repeat("k", i%70), []string{"\n", "\r\n", "\r", " \n"}[i%4])
	}
	for _, size := range []int{1, 63, 4096, 1 << 20} {
		checkSplitter(t, text.String(), size, false)
		checkSplitter(t, text.String()+"bad", size, true)
	}
}

func TestEveryKindOfSpaceIsNoticed(t *testing.T) {
	for r := range unicode.MaxRune {
		if unicode.IsSpace(r) {
			checkSplitter(t, fmt.Sprintf("first\n%[1]ca\nb%[1]c\n%[1]c\nキー語\n\ufeffc\n", r), 100, false)
		}
	}
}

func TestEndlessLineIsRefusedAtTheLimit(t *testing.T) {
	s := keys.NewSplitter(new(collector), false)
	chunk := []byte(strings.Repeat("x", 1<<20))
	_, err := fmt.Fprint(s, "a\r\n")
	for written := 0; err == nil && written <= keys.MaxLine; written += len(chunk) {
		_, err = s.Write(chunk)
	}
	if err == nil || err.Error() != "line 2: the line is longer than 64 MiB" {
		t.Errorf("got %v", err)
	}
}
