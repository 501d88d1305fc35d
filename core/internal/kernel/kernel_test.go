package kernel

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

func eachSet(t *testing.T, test func(*testing.T, Set)) {
	for _, s := range Supported() {
		t.Run(s.String(), func(t *testing.T) { test(t, s) })
	}
}

func randomWords(seed uint64, n int) []uint64 {
	r := rand.New(rand.NewPCG(seed, 0))
	words := make([]uint64, n)
	for i := range words {
		words[i] = r.Uint64()
	}
	return words
}

func TestChoose(t *testing.T) {
	sets := []Set{Plain, AVX2}
	for name, want := range map[string]Set{"": AVX2, "plain": Plain, "AVX2": AVX2} {
		if got, err := choose(name, sets); got != want || err != nil {
			t.Errorf("choose(%q) = %v, %v", name, got, err)
		}
	}
	if got, err := choose("neon", sets); got != AVX2 || err == nil || !strings.Contains(err.Error(), "plain, avx2") {
		t.Errorf("choose(neon) = %v, %v", got, err)
	}
}

func TestWordKernelsAtEveryLengthAndAlignment(t *testing.T) {
	eachSet(t, func(t *testing.T, s Set) {
		allA, allB := randomWords(1, 700), randomWords(2, 700)
		for n := range 600 {
			for skew := range 8 {
				checkWords(t, s, allA[skew:][:n], allB[7-skew:][:n], skew)
			}
		}
		full := slices.Repeat([]uint64{^uint64(0)}, 70_000)
		checkWords(t, s, full, full, 0)
	})
}

func checkWords(t *testing.T, s Set, a, b []uint64, skew int) {
	n := len(a)
	or, and := make([]uint64, n), make([]uint64, n)
	var inA, inB, inOr, inAnd uint64
	for i := range a {
		or[i], and[i] = a[i]|b[i], a[i]&b[i]
		inA, inB, inOr, inAnd = inA+ones(a[i]), inB+ones(b[i]), inOr+ones(or[i]), inAnd+ones(and[i])
	}
	room := make([]uint64, skew+n+1)
	dst := room[skew:][:n]
	expect := func(name string, ok bool) {
		if !ok || room[skew+n] != 0 {
			t.Fatalf("%s is wrong at length %d, skew %d", name, n, skew)
		}
	}
	s.Or(dst, a, b)
	expect("Or", slices.Equal(dst, or))
	s.And(dst, a, b)
	expect("And", slices.Equal(dst, and))
	expect("OrCount", s.OrCount(dst, a, b) == inOr && slices.Equal(dst, or))
	copy(dst, a)
	expect("AndCount in place", s.AndCount(dst, dst, b) == inAnd && slices.Equal(dst, and))
	expect("Count", s.Count(a) == inA)
	x, y, z := s.Counts(a, b)
	expect("Counts", x == inA && y == inB && z == inOr)
}

func TestLineKernelsFollowLineBit(t *testing.T) {
	eachSet(t, func(t *testing.T, s Set) {
		for n := range 200 {
			// Blocks 2 to 6 of 9, so that some hashes fall on either side.
			const first, held, total = 2, 5, 9
			room := make([]uint64, (held+2)*LineWords)
			l := &Lines{Words: room[n%8:][:held*LineWords], First: first, Total: total}
			hashes := randomWords(uint64(n), 2*n)
			want := make([]uint64, len(room))
			probe := func(h uint64, visit func(word *uint64, mask uint64)) bool {
				block, _ := bits.Mul64(h, total)
				inside := block >= first && block < first+held
				for i := 0; inside && i < LineWords; i++ {
					visit(&want[n%8+int(block-first)*LineWords+i], 1<<LineBit(h, i))
				}
				return inside
			}
			for _, h := range hashes[:n] {
				probe(h, func(word *uint64, mask uint64) { *word |= mask })
			}
			PrefetchLines(l, hashes)
			s.AddLines(l, hashes[:n])
			if !slices.Equal(room, want) {
				t.Fatalf("AddLines is wrong for %d hashes", n)
			}
			found := make([]bool, len(hashes))
			s.HasLines(l, hashes, found)
			for i, h := range hashes {
				all := true
				inside := probe(h, func(word *uint64, mask uint64) { all = all && *word&mask != 0 })
				if found[i] != (inside && all) {
					t.Fatalf("HasLines is wrong for hash %d of %d", i, len(hashes))
				}
			}
		}
	})
}

func TestAllocStartsOnACacheLine(t *testing.T) {
	for n := 1; n < 5000; n += 7 {
		sink = Alloc(n)
		if len(sink) != n || uintptr(unsafe.Pointer(&sink[0]))%64 != 0 {
			t.Fatalf("Alloc(%d) has length %d at %p", n, len(sink), &sink[0])
		}
	}
}

var sink []uint64
