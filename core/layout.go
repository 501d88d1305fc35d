package core

import (
	"math"
	"strconv"
	"strings"

	"github.com/umbel/umbel/core/internal/digest"
	"github.com/umbel/umbel/core/internal/probe"
)

// A Layout is a way from a key to its k bits.
type Layout uint8

// Line and Page are Umbel's own layouts, and the fast ones. A [Config] with no layout
// gets Line for rates from 0.01% to 10%, and Page for the rest.
const (
	Line          = Layout(probe.Line)          // 8 bits in one cache line
	Page          = Layout(probe.Page)          // k bits in one block of 4 KiB
	Textbook      = Layout(probe.Textbook)      // bits (a + i*b) mod m, for teaching
	Guava         = Layout(probe.Guava)         // Guava's BloomFilter, strategy 1
	GuavaLegacy   = Layout(probe.GuavaLegacy)   // Guava's strategy 0
	Spark         = Layout(probe.Spark)         // Spark's BloomFilter, V2
	SparkV1       = Layout(probe.SparkV1)       // Spark's V1
	BitsAndBlooms = Layout(probe.BitsAndBlooms) // github.com/bits-and-blooms/bloom/v3
)

const javaMaxBits = 64 * math.MaxInt32

var layouts = [...]struct {
	name           string
	grain, maxBits uint64 // m is a multiple of the one, up to the other
	maxSeed        uint64
	hash, keyed    digest.Kind // without and with a secret
	keyNames       []string    // another library's name for each Encoding that it has
}{
	// Past 2^32 lines, the bits of the hash that choose a line would also place bits in it.
	Line:          {"line", probe.LineBits, probe.LineBits << 32, math.MaxUint64, digest.XXH64, digest.Highway64, nil},
	Page:          {"page", probe.PageBits, MaxBits, math.MaxUint64, digest.XXH128, digest.Highway128, nil},
	Textbook:      {"textbook", 1, 1 << 32, 0, digest.Murmur32, 0, nil},
	Guava:         {"guava", 64, javaMaxBits, 0, digest.Murmur128, 0, guavaKeys},
	GuavaLegacy:   {"guava-legacy", 64, javaMaxBits, 0, digest.Murmur128, 0, guavaKeys},
	Spark:         {"spark", 64, javaMaxBits, math.MaxUint32, digest.Spark32, 0, sparkKeys},
	SparkV1:       {"spark-v1", 64, javaMaxBits, 0, digest.Spark32, 0, sparkKeys},
	BitsAndBlooms: {"bits-and-blooms", 1, MaxBits, 0, digest.Murmur256, 0, bitsAndBloomsKeys},
}

var (
	guavaKeys = []string{
		Text: "stringFunnel(UTF_8)", Hex: "byteArrayFunnel", Int64: "longFunnel",
		Int32: "integerFunnel", UTF16: "unencodedCharsFunnel",
	}
	sparkKeys         = []string{Text: "putString", Hex: "putBinary", Int64: "putLong", Int32: "an int column"}
	bitsAndBloomsKeys = []string{Text: "AddString", Hex: "Add"}
)

// Blocked reports whether l is Line or Page, the layouts that can be folded and partitioned.
func (l Layout) Blocked() bool { return l == Line || l == Page }

// Foreign reports whether l is another library's, whose files record neither a rate
// nor a key encoding.
func (l Layout) Foreign() bool { return l.known() && layouts[l].keyNames != nil }

func (l Layout) String() string {
	if !l.known() {
		return "layout " + strconv.Itoa(int(l))
	}
	return layouts[l].name
}

// UnmarshalText reads a name that String returns.
func (l *Layout) UnmarshalText(name []byte) error {
	var names []string
	for each := Line; each.known(); each++ {
		if strings.EqualFold(string(name), each.String()) {
			*l = each
			return nil
		}
		names = append(names, each.String())
	}
	return invalid(quote(name) + " is not a layout; the layouts are " + strings.Join(names, ", "))
}

func (l Layout) known() bool       { return l >= Line && int(l) < len(layouts) }
func (l Layout) blockBits() uint64 { return layouts[l].grain }

// reach is the number of bits that keys can set. The two old Java layouts index in 31 bits.
func (l Layout) reach() uint64 {
	if l == GuavaLegacy || l == SparkV1 {
		return 1 << 31
	}
	return MaxBits
}

func (l Layout) accepts(e Encoding) bool {
	if l.Foreign() {
		return e == Unrecorded || int(e) < len(layouts[l].keyNames)
	}
	return e < Unrecorded
}

func (l Layout) keyChoices() string {
	var choices []string
	for e := Text; e < Unrecorded && l.accepts(e); e++ {
		choice := e.String()
		if l.Foreign() {
			choice += " for " + layouts[l].keyNames[e]
		}
		choices = append(choices, choice)
	}
	return strings.Join(choices, ", ")
}
