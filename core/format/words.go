package format

import (
	"encoding/binary"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/umbel/umbel/core/internal/kernel"
)

// ChunkWords is the number of words under one checksum: 64 KiB. Chunks are counted from
// the start of the filter, not of the file, so those of any two partitions line up.
const ChunkWords = 8192

// An encoding converts the words of one file between memory and the file's bytes.
type encoding struct {
	header []byte
	order  binary.ByteOrder
	summed bool
	m      uint64
}

func (h Header) encoding() encoding {
	if h.Layout.Foreign() {
		return encoding{header: h.marshal(), order: be, m: h.M}
	}
	return encoding{header: h.marshal(), order: le, summed: true, m: h.M}
}

// sumBytes returns the size of the checksums of words from..to.
func (h Header) sumBytes(from, to uint64) int64 {
	if h.Layout.Foreign() {
		return 0
	}
	return 8 * int64((to+ChunkWords-1)/ChunkWords-from/ChunkWords)
}

// encode rewrites words, which start at word at of the filter, as the file's bytes,
// and appends their checksums to sums.
func (e encoding) encode(words []uint64, at uint64, sums []byte) (data, _ []byte) {
	kernel.Reorder(words, e.order)
	return kernel.Bytes(words), e.appendSums(sums, words, at)
}

// decode checks words that hold the file's bytes against sums, and rewrites them as words.
func (e encoding) decode(words []uint64, at uint64, sums []byte) error {
	var room [8 * 32]byte
	actual := e.appendSums(room[:0], words, at)
	for i := range actual {
		if actual[i] != sums[i] {
			chunk := at/ChunkWords + uint64(i/8)
			return invalid("the filter is damaged: chunk " + strconv.FormatUint(chunk, 10) + " of its bits fails its checksum")
		}
	}
	kernel.Reorder(words, e.order)
	if spare := e.m % 64; spare != 0 && at+uint64(len(words)) > e.m/64 {
		words[len(words)-1] &= 1<<spare - 1 // bits past m must not count
	}
	return nil
}

// appendSums ties each checksum to the header and to the chunk's place,
// so that a chunk from elsewhere fails even if its checksum comes with it.
func (e encoding) appendSums(sums []byte, words []uint64, at uint64) []byte {
	for e.summed && len(words) > 0 {
		n := min(uint64(len(words)), ChunkWords-at%ChunkWords)
		sum := xxh3.Hash(kernel.Bytes(words[:n])) + le.Uint64(e.header[56:]) + at/ChunkWords
		sums = le.AppendUint64(sums, sum)
		words, at = words[n:], at+n
	}
	return sums
}
