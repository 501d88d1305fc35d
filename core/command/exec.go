package command

import (
	"bufio"
	"bytes"
	"cmp"
	"io"

	"github.com/umbel/umbel/core/internal/kernel"
	"github.com/umbel/umbel/core/units"
)

const (
	space         = " \t\r\n"
	byteOrderMark = "\uFEFF"
	bufferSize    = 64 << 10
)

// Exec runs one line.
func (s *Session) Exec(line string) Reply { return s.exec(kernel.View(line)) }

// Run runs a script, and writes each reply as a line.
// Output is buffered, but never held back while Run waits for input.
//
// A failed command does not stop the script. After its reply, Run calls failed,
// if that is not nil. The error is that of reading or writing.
func (s *Session) Run(script io.Reader, replies io.Writer, failed func(line int, r Reply)) error {
	out := bufio.NewWriterSize(replies, bufferSize)
	lines := Lines(flushingReader{script, out})
	for number := 1; lines.Scan() && lines.Err() == nil; number++ { // a line cut off by an error must not run
		reply := s.exec(lines.Bytes())
		if reply.Text == "" {
			continue
		}
		_, _ = out.WriteString(reply.Text) // out keeps its first error for Flush
		_ = out.WriteByte('\n')
		if reply.Code != "" && failed != nil && out.Flush() == nil {
			failed(number, reply)
		}
	}
	return cmp.Or(out.Flush(), lines.Err())
}

type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(p)
}

func (s *Session) exec(line []byte) Reply {
	if len(line) > MaxLine {
		return Failure(&Error{Limit, "a line has at most " + units.Count(MaxLine) + " bytes"})
	}
	line = trim(bytes.TrimPrefix(line, []byte(byteOrderMark)))
	if len(line) == 0 || line[0] == '#' {
		return Reply{}
	}
	text, err := s.dispatch(cutWord(line))
	if err != nil {
		return Failure(err)
	}
	return Reply{Text: text}
}

func (s *Session) dispatch(word, rest []byte) (string, error) {
	v, err := findVerb(word)
	if err != nil {
		return "", err
	}
	s.args = s.args[:0]
	for len(rest) > 0 && len(s.args) <= v.most {
		if v.endsInKey && len(s.args) == v.most-1 {
			word, rest = rest, nil
		} else {
			word, rest = cutWord(rest)
		}
		s.args = append(s.args, word)
	}
	if len(s.args) < v.least || len(s.args) > v.most {
		if v.most == maxInputs+1 && len(s.args) > v.most {
			return "", &Error{Limit, v.Name + " takes at most " + units.Count(maxInputs) + " inputs"}
		}
		return "", &Error{Syntax, "usage: " + v.Usage()}
	}
	return v.run(s, s.args)
}

// cutWord returns the first word of a trimmed line, and the trimmed rest.
func cutWord(line []byte) (word, rest []byte) {
	for i, c := range line {
		if isSpace(c) {
			return line[:i], trim(line[i:])
		}
	}
	return line, nil
}

// trim drops ASCII space only: any other character may be part of a key.
func trim(text []byte) []byte {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n') }
