package units

import (
	"strconv"
	"strings"
)

// Count writes n with commas between its thousands: "10,000".
func Count(n uint64) string {
	text := strconv.FormatUint(n, 10)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Size writes a number of bytes in powers of 1000, to three digits: "18 GB", "1.27 kB".
func Size(bytes uint64) string {
	size, prefixes := float64(bytes), []string{"", "k", "M", "G", "T", "P", "E"}
	for size >= 999.5 {
		size, prefixes = size/1000, prefixes[1:]
	}
	return threeDigits(size) + " " + prefixes[0] + "B"
}

// Rate writes a share to three digits: as a percentage ("0.1%") or, below 0.001%,
// as a power of ten ("1e-7").
func Rate(rate float64) string {
	if rate > 0 && rate < 1e-5 {
		return strings.Replace(strconv.FormatFloat(rate, 'g', 3, 64), "e-0", "e-", 1)
	}
	return threeDigits(100*rate) + "%"
}

func threeDigits(x float64) string { return strconv.FormatFloat(x, 'g', 3, 64) }
