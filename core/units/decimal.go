package units

import (
	"strconv"
	"strings"
)

const digits = "0123456789"

// maxDigits is well short of the 800 whole digits past which strconv.ParseFloat loses the point.
const maxDigits = 400

// A decimal is digits x 10^exponent. It stays text, so that nothing is rounded on the way.
type decimal struct {
	digits   string
	exponent int
	bare     bool // written with a point and no exponent
}

// cutDecimal splits text into an unsigned number and what follows it, in lower case.
func cutDecimal(text string) (d decimal, suffix string, ok bool) {
	whole, rest := span(strings.ToLower(strings.TrimSpace(text)), digits+",_")
	if d.digits, ok = ungroup(whole); !ok {
		return d, "", false
	}
	if rest, d.bare = strings.CutPrefix(rest, "."); d.bare {
		var fraction string
		fraction, rest = span(rest, digits)
		d.digits, d.exponent = d.digits+fraction, -len(fraction)
	}
	if after, found := strings.CutPrefix(rest, "e"); found {
		var written string
		written, rest = span(after, digits+"+-")
		exponent, err := strconv.ParseInt(written, 10, 16)
		if err != nil {
			return d, "", false
		}
		d.exponent, d.bare = d.exponent+int(exponent), false
	}
	return d, strings.TrimSpace(rest), d.digits != "" && len(d.digits) <= maxDigits
}

// span cuts text after its leading run of the given characters.
func span(text, characters string) (run, rest string) {
	rest = strings.TrimLeft(text, characters)
	return text[:len(text)-len(rest)], rest
}

// ungroup drops underscores between digits, and commas between thousands.
// Any other comma may be a decimal one.
func ungroup(whole string) (_ string, ok bool) {
	if !strings.Contains(whole, ",") {
		return strings.ReplaceAll(whole, "_", ""), strings.Trim(whole, "_") == whole
	}
	groups := strings.Split(whole, ",")
	for i, group := range groups {
		if group == "" || len(group) > 3 || i > 0 && len(group) < 3 {
			return "", false
		}
	}
	return strings.Join(groups, ""), whole[0] != '0' && !strings.Contains(whole, "_")
}

// times returns d x 10^zeros. The error is strconv's: ErrRange, or ErrSyntax for a fraction.
func (d decimal) times(zeros int) (uint64, error) {
	significant := strings.TrimRight(d.digits, "0")
	zeros += d.exponent + len(d.digits) - len(significant)
	switch {
	case significant == "":
		return 0, nil
	case zeros < 0:
		return 0, strconv.ErrSyntax
	}
	const enoughToOverflow = 20
	return strconv.ParseUint(significant+strings.Repeat("0", min(zeros, enoughToOverflow)), 10, 64)
}

func (d decimal) float() float64 {
	f, _ := strconv.ParseFloat(d.digits+"e"+strconv.Itoa(d.exponent), 64) // +Inf if it is too large
	return f
}
