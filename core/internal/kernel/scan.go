package kernel

import (
	"encoding/binary"
	"math/bits"
)

// ScanWindow is the most text that one scan takes: little enough to be in the
// nearest cache still when the caller comes to the marks.
const ScanWindow = 4096

// scanRun is the number of bytes whose marks make one 64-bit mask.
const scanRun = 64

// Marks is room for the result of a scan. The vector loops write past the last mark.
type Marks [ScanWindow + scanRun]uint16

// LineEnds returns the offset of every LF and CR in the first ScanWindow bytes of text.
func (s Set) LineEnds(room *Marks, text []byte) []uint16 {
	return s.Separators(room, text, '\n', '\n')
}

// Separators is LineEnds that also finds two more ASCII characters.
func (s Set) Separators(room *Marks, text []byte, delimiter, quote byte) []uint16 {
	text = text[:min(len(text), ScanWindow)]
	whole := len(text) &^ (scanRun - 1)
	n := s.scan(room, text[:whole], delimiter, quote)
	for i := whole; i < len(text); i++ {
		if c := text[i]; c == '\n' || c == '\r' || c == delimiter || c == quote {
			room[n] = uint16(i)
			n++
		}
	}
	return room[:n]
}

const (
	eachByte = 0x0101010101010101
	lowBits  = 0x7f * eachByte
)

// scanPlain takes whole runs, and returns the number of marks.
func scanPlain(room *Marks, text []byte, delimiter, quote byte) (n int) {
	d, q := uint64(delimiter)*eachByte, uint64(quote)*eachByte
	for at := 0; at < len(text); at += scanRun {
		run := (*[scanRun]byte)(text[at:])
		var mask uint64
		if delimiter == '\n' && quote == '\n' {
			mask = ends(run[0:]) | ends(run[8:])<<8 | ends(run[16:])<<16 | ends(run[24:])<<24 |
				ends(run[32:])<<32 | ends(run[40:])<<40 | ends(run[48:])<<48 | ends(run[56:])<<56
		} else {
			for i := 0; i < scanRun; i += 8 {
				mask |= (ends(run[i:]) | either(run[i:], d, q)) << i
			}
		}
		for ; mask != 0; mask &= mask - 1 {
			room[n] = uint16(at + bits.TrailingZeros64(mask))
			n++
		}
	}
	return n
}

func ends(text []byte) uint64 { return either(text, '\n'*eachByte, '\r'*eachByte) }

// either sets bit i if byte i of the first eight is the ASCII character that fills a or b.
func either(text []byte, a, b uint64) uint64 {
	w := binary.LittleEndian.Uint64(text)
	// Adding 0x7f carries into a byte's top bit unless the byte is zero.
	differs := ((w&lowBits^a)+lowBits)&((w&lowBits^b)+lowBits) | w
	// The product gathers the eight top bits in its highest byte.
	return ^(differs | lowBits) * 0x0002040810204081 >> 56
}
