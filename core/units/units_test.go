package units_test

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/umbel/umbel/core/units"
)

func testParser[T comparable](t *testing.T, parse func(string) (T, error), good map[T][]string, bad ...string) {
	t.Helper()
	for want, texts := range good {
		for _, text := range texts {
			if got, err := parse(text); got != want || err != nil {
				t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
			}
		}
	}
	for _, text := range bad {
		if got, err := parse(text); err == nil || !strings.Contains(err.Error(), strconv.Quote(text)) {
			t.Errorf("%q: got %v, %v; want an error that quotes it", text, got, err)
		}
	}
}

func TestParseCount(t *testing.T) {
	testParser(t, units.ParseCount, map[uint64][]string{
		0:              {"0", "0K", "0e999"},
		10:             {"010", " 10 ", "100e-1"},
		1500:           {"1.5k", "1,500", "1.5e3", "15E+2", "1.5 K"},
		1e10:           {"10B", "10b", "10G", "1e10", "10_000_000_000", "10,000,000,000", "10,000M", ".01T"},
		math.MaxUint64: {"18446744073709551615"},
	}, "", "K", ".", "-1", "+1", "1,5", "1,50", "0,500", "1234,567", "1,000,", ",100", "1,0_0", "_1", "1_", "1.5", "1.000", "1.",
		"1.0005K", "1e-1", "1e", "1 000", "10GB", "0x10", "NaN", "1.000.000", "١")
	for _, text := range []string{"18446744073709551616", "2e19", "1e999", "20000000T"} {
		if _, err := units.ParseCount(text); !errors.Is(err, units.ErrRange) {
			t.Errorf("%q: got %v, want ErrRange", text, err)
		}
	}
}

func TestParseRate(t *testing.T) {
	testParser(t, units.ParseRate, map[float64][]string{
		0.001:  {"0.001", ".001", "1e-3", "0.1%", "0.1 %", "1e-1%"},
		0.0007: {"0.07%"}, // 0.07/100 is the next float up
	}, "", "%", "0", "0%", "1", "5", "100%", "-1", "-0.1", "NaN", "inf", "0,1", "0,1%", "1,000e-9", "1e-999", "0x1p-4", "1%%")
}

func TestParseSize(t *testing.T) {
	testParser(t, units.ParseSize, map[uint64][]string{
		512:     {"512", "512B", "0.5KiB"},
		3 << 29: {"1.5GiB", "1.5g", "1536M", "1,536 MiB"},
		8e9:     {"8GB", "8 gb", "8e9"},
	}, "", "GB", "-1G", "1,5G", "1.5", "8 gigs", "16777216T", "16777216.5T", "1e30")
}

func TestFormat(t *testing.T) {
	for _, c := range [][2]string{
		{units.Count(999), "999"},
		{units.Count(1000), "1,000"},
		{units.Count(123456789), "123,456,789"},
		{units.Size(0), "0 B"},
		{units.Size(999), "999 B"},
		{units.Size(999_999), "1 MB"},
		{units.Size(17_971_984_458), "18 GB"},
		{units.Size(1_797_198_445_800), "1.8 TB"},
		{units.Size(math.MaxUint64), "18.4 EB"},
		{units.Rate(0), "0%"},
		{units.Rate(1), "100%"},
		{units.Rate(0.0012345), "0.123%"},
		{units.Rate(1e-5), "0.001%"},
		{units.Rate(1.5e-7), "1.5e-7"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

// exactly reads text with math/big, as a second opinion. The suffix is in lower case.
func exactly(t *testing.T, text string) (number *big.Rat, suffix string) {
	text = strings.NewReplacer(",", "", "_", "").Replace(strings.ToLower(strings.TrimSpace(text)))
	digits := strings.TrimRight(text, "kmbgti%")
	number, ok := new(big.Rat).SetString(strings.TrimSpace(digits))
	if !ok {
		t.Fatalf("%q was accepted, and is no number", text)
	}
	return number, text[len(digits):]
}

func FuzzCount(f *testing.F) {
	for _, seed := range []string{"10B", "1.5e3", "10,000", "1_0 k", "18446744073709551615"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, err := units.ParseCount(text)
		if err != nil {
			return
		}
		want, suffix := exactly(t, text)
		want.Mul(want, big.NewRat(map[string]int64{"": 1, "k": 1e3, "m": 1e6, "b": 1e9, "g": 1e9, "t": 1e12}[suffix], 1))
		if again, err := units.ParseCount(units.Count(n)); want.Cmp(new(big.Rat).SetUint64(n)) != 0 || again != n || err != nil {
			t.Fatalf("%q is %v, read as %d, and written as %s", text, want, n, units.Count(n))
		}
	})
}

func FuzzRate(f *testing.F) {
	for _, seed := range []string{"0.001", "0.07%", "1e-12", "99.9 %"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rate, err := units.ParseRate(text)
		if err != nil {
			return
		}
		number, suffix := exactly(t, text)
		if suffix == "%" {
			number.Mul(number, big.NewRat(1, 100))
		}
		if want, _ := number.Float64(); rate != want || rate <= 0 || rate >= 1 {
			t.Fatalf("%q is %v, read as %v", text, want, rate)
		}
	})
}

func FuzzSize(f *testing.F) {
	for _, seed := range []string{"512", "1.5GiB", "8 GB", "1,024k", strings.Repeat("9", 900) + "e-900G"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		size, err := units.ParseSize(text)
		if err != nil {
			return
		}
		number, suffix := exactly(t, text)
		want, _ := number.Float64()
		if prefix := strings.TrimSuffix(suffix, "b"); prefix != "" {
			base := 1024.0
			if len(prefix) == 1 && prefix != suffix {
				base = 1000
			}
			want *= math.Pow(base, float64(1+strings.IndexByte("kmgt", prefix[0])))
		}
		if math.Abs(float64(size)-want) > 1+want/1e12 {
			t.Fatalf("%q is %v, read as %d", text, want, size)
		}
	})
}
