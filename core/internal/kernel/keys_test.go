package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"
)

func TestStepProbesTheOldHashesAndLeavesTheNew(t *testing.T) {
	data, r := Bytes(randomWords(3, 40)), rand.New(rand.NewPCG(1, 1))
	keys := make([][]byte, 200*StepKeys)
	strs := make([]string, len(keys))
	for i := range keys {
		if keys[i] = data[r.IntN(64):][:i/70]; i%(3*StepKeys) < StepKeys { // runs of one length, and mixtures
			keys[i] = keys[i][:r.IntN(1+i/70)]
		}
		strs[i] = string(keys[i])
	}
	eachSet(t, func(t *testing.T, s Set) {
		for _, seed := range seeds {
			testSteps(t, s, seed, keys)
			testSteps(t, s, seed, strs)
		}
	})
}

func testSteps[K Key](t *testing.T, s Set, seed uint64, keys []K) {
	const blocks = 37
	x := NewXXH3(seed)
	for from := 0; from < len(keys); from += StepKeys {
		old, next := randomWords(uint64(from), StepKeys+1), make([]uint64, StepKeys)
		for i := range next {
			next[i] = xxh3.HashSeed(View(keys[from+i]), seed)
		}
		want := &Lines{Words: make([]uint64, blocks*LineWords), Total: blocks}
		addLinesPlain(want, old[:StepKeys/2])
		got := &Lines{Words: slices.Clone(want.Words), Total: blocks}

		found, wantFound, hashes := make([]bool, StepKeys), make([]bool, StepKeys), slices.Clone(old)
		hasLinesPlain(want, old[:StepKeys], wantFound)
		if Step(s, &x, got, hashes, keys[from:], found); !slices.Equal(found, wantFound) || !slices.Equal(hashes[:StepKeys], next) {
			t.Fatalf("seed %#x: checking at key %d differs", seed, from)
		}
		addLinesPlain(want, old[:StepKeys])
		if Step(s, &x, got, old, keys[from:], nil); !slices.Equal(got.Words, want.Words) || !slices.Equal(old[:StepKeys], next) {
			t.Fatalf("seed %#x: adding at key %d differs", seed, from)
		}
	}
}

func TestSingleKeysSetAndFindTheBitsOfTheirHashes(t *testing.T) {
	data := Bytes(randomWords(5, 40))
	eachSet(t, func(t *testing.T, s Set) {
		for _, seed := range seeds {
			x := NewXXH3(seed)
			for n := range 300 {
				key := data[n%8:][:n]
				if !s.TakesKey(key) {
					continue
				}
				got, want := &Lines{Words: make([]uint64, 37*LineWords), Total: 37}, &Lines{Words: make([]uint64, 37*LineWords), Total: 37}
				addLinesPlain(want, []uint64{xxh3.HashSeed(key, seed)})
				before := HasKey(&x, got, key)
				if AddKey(&x, got, key); before || !HasKey(&x, got, key) || !slices.Equal(got.Words, want.Words) {
					t.Fatalf("seed %#x: a key of %d bytes differs", seed, n)
				}
			}
		}
	})
}
