package keys

import "bytes"

// The places that a byte can have in the UTF-8 of white space, or at the start of a byte order mark.
const (
	atFirst = 1 << iota
	atSecond
	atNextToLast
	atLast
)

var places = func() (table [256]uint8) {
	for _, space := range "\t\n\v\f\r \u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005" +
		"\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000" {
		text := string(space)
		table[text[0]] |= atFirst
		if table[text[len(text)-1]] |= atLast; len(text) > 1 {
			table[text[1]] |= atSecond
			table[text[len(text)-2]] |= atNextToLast
		}
	}
	table[mark[0]] |= atFirst
	table[mark[1]] |= atSecond
	return table
}()

// ordinary reports whether its end bytes show that key is of no interest to keep.
func ordinary(key []byte) bool {
	return len(key) > 0 && places[key[0]]&atFirst == 0 && places[key[len(key)-1]]&atLast == 0
}

// ordinaryUnicode is a second look, for the many letters that begin or end as some space does.
func ordinaryUnicode(key []byte) bool {
	n := len(key) - 1
	return n > 0 && min(key[0], key[n]) > ' ' &&
		(places[key[0]]&atFirst == 0 || places[key[1]]&atSecond == 0) &&
		(places[key[n]]&atLast == 0 || places[key[n-1]]&atNextToLast == 0)
}

// keep reports whether key is to be delivered, and counts what is odd about it.
func (p *Parser) keep(key []byte) bool {
	inner := bytes.TrimSpace(key)
	if len(key) == 0 || p.Trim && len(inner) == 0 {
		p.Empty++
		return false
	}
	if !p.Trim && len(inner) < len(key) {
		p.Spaced++
	}
	if hasPrefix(key, mark) {
		p.Marked++
	}
	return true
}
