package keys

import "bytes"

// A Cutter turns chunks of text, cut anywhere, into pieces that hold whole lines. It does
// little work, so that one goroutine can cut while many parse.
type Cutter struct {
	// Quotes says that a line end between quotes does not end a record.
	Quotes bool

	rest    []byte // the unfinished line
	quoted  bool   // rest ends between quotes
	afterCR bool   // the last piece ended in CR, so that an LF now belongs to it
}

// Cut takes the next chunk. It returns the line that earlier chunks began, if this one ends
// it, and the whole lines after that. The others are part of chunk. The first is left in
// room, whose storage the cutter takes in exchange.
//
// A line that passes [MaxLine] is returned unfinished, for a [Parser] to refuse.
func (c *Cutter) Cut(chunk []byte, room *[]byte) (first, others []byte) {
	if len(chunk) == 0 {
		return nil, nil
	}
	if c.afterCR && chunk[0] == '\n' {
		chunk = chunk[1:]
	}
	quotedAtStart := c.quoted
	c.quoted = c.quoted != c.flips(chunk)
	to := c.lastEnd(chunk, c.quoted)
	c.afterCR = to > 0 && to == len(chunk) && chunk[to-1] == '\r'
	if to == 0 {
		if c.carry(chunk); len(c.rest) > MaxLine {
			return c.Rest(), nil
		}
		return nil, nil
	}
	from := 0
	if len(c.rest) > 0 {
		from = c.firstEnd(chunk, quotedAtStart)
		c.carry(chunk[:from])
		first = c.rest
		c.rest, *room = (*room)[:0], first
	}
	c.carry(chunk[to:])
	return first, chunk[from:to]
}

// Rest gives up the unfinished line. At the end of the text, that is the last line.
func (c *Cutter) Rest() []byte {
	rest := c.rest
	c.rest = nil
	return rest
}

// carry adds to the unfinished line. The small steps of append would copy a long one five times.
func (c *Cutter) carry(text []byte) {
	if size := len(c.rest) + len(text); size > cap(c.rest) {
		c.rest = append(make([]byte, 0, size+min(3*len(c.rest), max(0, MaxLine+2-size))), c.rest...)
	}
	c.rest = append(c.rest, text...)
}

// cutStep is the number of bytes that a search for a line end passes over at once, if they hold none.
const cutStep = 1024

// firstEnd returns the offset past the first line end outside quotes. There must be one.
func (c *Cutter) firstEnd(chunk []byte, quoted bool) int {
	i := 0
	for ; i+cutStep < len(chunk) && !hasLineEnd(chunk[i:][:cutStep]); i += cutStep {
		quoted = quoted != c.flips(chunk[i:][:cutStep])
	}
	for ; quoted || !isLineEnd(chunk[i]); i++ {
		quoted = quoted != (c.Quotes && chunk[i] == quote)
	}
	return nextLine(chunk, i)
}

// lastEnd returns the offset past the last line end outside quotes, or 0.
func (c *Cutter) lastEnd(chunk []byte, quoted bool) int {
	i := len(chunk)
	for ; i >= cutStep && !hasLineEnd(chunk[i-cutStep:i]); i -= cutStep {
		quoted = quoted != c.flips(chunk[i-cutStep:i])
	}
	for ; i > 0 && (quoted || !isLineEnd(chunk[i-1])); i-- {
		quoted = quoted != (c.Quotes && chunk[i-1] == quote)
	}
	return i
}

// flips reports whether text leads from outside quotes to inside, or back.
func (c *Cutter) flips(text []byte) bool {
	return c.Quotes && bytes.Count(text, []byte{quote})%2 == 1
}

func hasLineEnd(text []byte) bool {
	return bytes.IndexByte(text, '\n') >= 0 || bytes.IndexByte(text, '\r') >= 0
}

// nextLine returns the offset past the line end that begins at end.
func nextLine(text []byte, end int) int {
	if text[end] == '\r' && end+1 < len(text) && text[end+1] == '\n' {
		return end + 2
	}
	return end + 1
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }
