package kernel

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestScanAtEveryLengthAndAlignment(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	texts := [][]byte{bytes.Repeat([]byte{'\n'}, ScanWindow+200)}
	for _, rarity := range []int{1, 2, 8, 50} {
		text := make([]byte, ScanWindow+200)
		for i := range text {
			if text[i] = byte(r.Uint32()); r.IntN(rarity) == 0 {
				text[i] = "\n\r,\"\x8a\x0b"[r.IntN(6)]
			}
		}
		texts = append(texts, text)
	}
	eachSet(t, func(t *testing.T, s Set) {
		var room Marks
		check := func(text []byte) {
			if !slices.Equal(s.LineEnds(&room, text), offsetsOf(text, "\n\r")) ||
				!slices.Equal(s.Separators(&room, text, ',', '"'), offsetsOf(text, "\n\r,\"")) {
				t.Fatalf("wrong marks in %q", text)
			}
		}
		for _, text := range texts {
			for skew := range scanRun {
				for n := range 200 {
					check(text[skew:][:n])
				}
				check(text[skew:][:ScanWindow-scanRun/2+skew])
			}
		}
	})
}

func offsetsOf(text []byte, set string) (offsets []uint16) {
	var wanted [256]bool
	for _, c := range set {
		wanted[c] = true
	}
	for i, c := range text[:min(len(text), ScanWindow)] {
		if wanted[c] {
			offsets = append(offsets, uint16(i))
		}
	}
	return offsets
}
