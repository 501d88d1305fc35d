package format

import (
	"encoding/binary"
	"strconv"

	"github.com/umbel/umbel/core"
)

// The other libraries' headers. All numbers are big-endian, as are the words after them.
//
//	Guava            strategy:1 k:1 words:4
//	Spark V1         1:4 k:4 words:4
//	Spark V2         2:4 k:4 seed:4 words:4
//	bits-and-blooms  m:8 k:8 m:8

var be = binary.BigEndian

func marshalForeign(h Header) []byte {
	var b []byte
	switch h.Layout {
	case core.GuavaLegacy:
		b = []byte{0, byte(h.K)}
	case core.Guava:
		b = []byte{1, byte(h.K)}
	case core.SparkV1:
		b = be.AppendUint32(be.AppendUint32(b, 1), uint32(h.K))
	case core.Spark:
		b = be.AppendUint32(be.AppendUint32(be.AppendUint32(b, 2), uint32(h.K)), uint32(h.Seed))
	default:
		return be.AppendUint64(be.AppendUint64(be.AppendUint64(b, h.M), uint64(h.K)), h.M)
	}
	return be.AppendUint32(b, uint32(h.Words()))
}

// readForeign never peeks past the end of the shortest file that the bytes so far allow.
func readForeign(p *peeker) (Header, error) {
	b, err := p.peek(12)
	if err != nil {
		return Header{}, err
	}
	switch {
	case b[0] == 1:
		return foreign(core.Guava, 64*uint64(be.Uint32(b[2:])), uint64(b[1]), 0)
	case b[1] != 0:
		return foreign(core.GuavaLegacy, 64*uint64(be.Uint32(b[2:])), uint64(b[1]), 0)
	case be.Uint32(b) == 1 && be.Uint32(b[8:]) != 0: // bits-and-blooms has the high half of k there
		return foreign(core.SparkV1, 64*uint64(be.Uint32(b[8:])), uint64(be.Uint32(b[4:])), 0)
	}
	if b, err = p.peek(24); err != nil {
		return Header{}, err
	}
	// A bits-and-blooms filter of 2^33 bits or so begins as Spark V2 does, but gives its size twice.
	m, again := be.Uint64(b), be.Uint64(b[16:])
	sameWords := (m+63)/64 == (again+63)/64
	switch {
	case be.Uint32(b) == 2 && !sameWords:
		return foreign(core.Spark, 64*uint64(be.Uint32(b[12:])), uint64(be.Uint32(b[4:])), uint64(be.Uint32(b[8:])))
	case !sameWords:
		return Header{}, nearMiss("as bits-and-blooms, it would have m = " +
			strconv.FormatUint(m, 10) + " and a bit set of length " + strconv.FormatUint(again, 10))
	}
	return foreign(core.BitsAndBlooms, m, be.Uint64(b[8:]), 0)
}

func foreign(layout core.Layout, m, k, seed uint64) (Header, error) {
	spec := core.Spec{Params: core.Params{Layout: layout, M: m, K: int(min(k, 1<<31-1)), Seed: seed, Keys: core.Unrecorded}}
	return Whole(spec), checkSpec(spec)
}
