package command

import (
	"bufio"
	"io"
)

// Lines returns the lines of a script as [Session.Run] sees them, blank ones included.
// They end in LF, CRLF or CR.
func Lines(script io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(script)
	lines.Buffer(make([]byte, bufferSize), MaxLine+2)
	lines.Split(new(splitter).split)
	return lines
}

// A splitter cuts lines for a [bufio.Scanner]. Of a line that is too long it
// returns enough to show that, and skips the rest.
type splitter struct {
	searched int  // bytes of this line that are known not to end it
	afterCR  bool // so an LF here ends no line
	skipping bool
}

func (s *splitter) split(data []byte, atEOF bool) (advance int, line []byte, _ error) {
	start := 0
	for i := s.searched; i < len(data); i++ {
		if c := data[i]; c > '\r' || c != '\n' && c != '\r' {
			continue
		}
		skip := s.skipping || s.afterCR && i == start && data[i] == '\n'
		*s = splitter{afterCR: data[i] == '\r'}
		if !skip {
			return i + 1, data[start:i], nil
		}
		start = i + 1
	}
	switch line = data[start:]; {
	case s.skipping || len(line) == 0:
		return len(data), nil, nil
	case atEOF || len(line) > MaxLine:
		*s = splitter{skipping: true}
		return len(data), line, nil
	}
	s.searched = len(line)
	return start, nil, nil
}
