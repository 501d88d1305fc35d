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
// it, and the whole lines after that. The caller owns first; others is part of chunk.
//
// A line that passes [MaxLine] is returned unfinished, for a [Parser] to refuse.
func (c *Cutter) Cut(chunk []byte) (first, others []byte) {
	if len(chunk) == 0 {
		return nil, nil
	}
	if c.afterCR && chunk[0] == '\n' {
		chunk = chunk[1:]
	}
	quotedAtStart := c.quoted
	if c.Quotes && bytes.Count(chunk, []byte{quote})%2 == 1 {
		c.quoted = !c.quoted
	}
	to := c.lastEnd(chunk, c.quoted)
	c.afterCR = to > 0 && to == len(chunk) && chunk[to-1] == '\r'
	if to == 0 {
		if c.rest = append(c.rest, chunk...); len(c.rest) > MaxLine {
			return c.Rest(), nil
		}
		return nil, nil
	}
	from := 0
	if len(c.rest) > 0 {
		from = c.firstEnd(chunk, quotedAtStart)
		first = append(c.Rest(), chunk[:from]...)
	}
	c.rest = bytes.Clone(chunk[to:])
	return first, chunk[from:to]
}

// Rest gives up the unfinished line. At the end of the text, that is the last line.
func (c *Cutter) Rest() []byte {
	rest := c.rest
	c.rest = nil
	return rest
}

// firstEnd returns the offset past the first line end outside quotes. There must be one.
func (c *Cutter) firstEnd(chunk []byte, quoted bool) int {
	i := 0
	for ; quoted || !isLineEnd(chunk[i]); i++ {
		quoted = quoted != (c.Quotes && chunk[i] == quote)
	}
	return nextLine(chunk, i)
}

// lastEnd returns the offset past the last line end outside quotes, or 0.
func (c *Cutter) lastEnd(chunk []byte, quoted bool) int {
	if bytes.IndexByte(chunk, '\n') < 0 && bytes.IndexByte(chunk, '\r') < 0 {
		return 0 // far quicker than the loop, inside a long line
	}
	i := len(chunk) - 1
	for ; i >= 0 && (quoted || !isLineEnd(chunk[i])); i-- {
		quoted = quoted != (c.Quotes && chunk[i] == quote)
	}
	return i + 1
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }
