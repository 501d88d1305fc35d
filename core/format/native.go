package format

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/umbel/umbel/core"
)

// Umbel's header, as docs/format.md specifies it. All numbers are little-endian.
//
//	 0 magic     8 version   10 layout   11 hash   12 key encoding   13 flags   14 k
//	16 m        24 seed or fingerprint   32 rate   40 first block   48 blocks   56 checksum
const (
	magic      = "\x89UMBEL\r\n"
	version    = 1
	headerSize = 64

	flagTrim         = 1
	flagIntersection = 2
)

var hashCodes = []string{1: "xxh3", 2: "highwayhash", 3: "murmur3"}

var le = binary.LittleEndian

func marshalNative(h Header) []byte {
	var flags byte
	if h.Trim {
		flags |= flagTrim
	}
	if h.Intersection {
		flags |= flagIntersection
	}
	b := le.AppendUint16(append(make([]byte, 0, headerSize), magic...), version)
	b = append(b, byte(h.Layout), byte(slices.Index(hashCodes, h.Hash())), byte(h.Keys), flags)
	b = le.AppendUint16(b, uint16(h.K))
	blockWords := h.Words() / h.Blocks()
	for _, n := range []uint64{h.M, h.Seed | h.Secret, math.Float64bits(h.Rate), h.From / blockWords, (h.To - h.From) / blockWords} {
		b = le.AppendUint64(b, n)
	}
	return le.AppendUint64(b, xxh3.Hash(b))
}

func readNative(p *peeker) (h Header, err error) {
	b, err := p.peek(len(magic))
	if err != nil {
		return h, err
	}
	if string(b) != magic {
		if string(b[:6]) == magic[:6] {
			return h, invalid("the filter is damaged: its line ends were converted, as if it were text")
		}
		return h, ErrNotAFilter
	}
	if b, err = p.peek(headerSize); err != nil {
		return h, err
	}
	if le.Uint64(b[56:]) != xxh3.Hash(b[:56]) {
		return h, invalid("the filter is damaged: its header fails its checksum")
	}
	if v := le.Uint16(b[8:]); v != version {
		return h, invalid("the filter has format version " + strconv.Itoa(int(v)) + ", which needs a later Umbel")
	}
	h.Params = core.Params{
		Layout: core.Layout(b[10]), Keys: core.Encoding(b[12]), Trim: b[13]&flagTrim != 0,
		K: int(le.Uint16(b[14:])), M: le.Uint64(b[16:]), Seed: le.Uint64(b[24:]),
	}
	if int(b[11]) == slices.Index(hashCodes, "highwayhash") {
		h.Seed, h.Secret = 0, h.Seed
	}
	h.Rate, h.Intersection = math.Float64frombits(le.Uint64(b[32:])), b[13]&flagIntersection != 0
	if err := checkSpec(h.Spec); err != nil {
		return h, err
	}
	first, count := le.Uint64(b[40:]), le.Uint64(b[48:])
	if count == 0 || count > h.Blocks() || first > h.Blocks()-count {
		return h, invalid("the umbel header is not valid: its blocks lie outside the filter")
	}
	blockWords := h.Words() / h.Blocks()
	h.From, h.To = first*blockWords, (first+count)*blockWords
	if string(h.marshal()) != string(b) {
		return h, invalid("the umbel header is not valid: it has a layout, hash or flag that this version does not know")
	}
	return h, nil
}
