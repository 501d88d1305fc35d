package keys

// A Splitter reads one key file that arrives in chunks, cut anywhere. Each line is a key.
// It drops a UTF-8 byte order mark, and refuses what [Sniff] refuses.
type Splitter struct {
	parser  Parser
	cutter  Cutter
	room    []byte // for the cutter
	head    []byte // the start of the file, until there is enough to sniff
	sniffed bool
	err     error
}

// NewSplitter returns a splitter that delivers to sink. For trim, see [Parser].
func NewSplitter(sink Sink, trim bool) *Splitter {
	return &Splitter{parser: Parser{Sink: sink, Trim: trim}}
}

// Write delivers the lines that chunk completes. It does not keep chunk.
// After an error, every call returns that error.
func (s *Splitter) Write(chunk []byte) (int, error) {
	taken := 0
	if !s.sniffed {
		taken = min(len(chunk), HeadSize-len(s.head))
		if s.head = append(s.head, chunk[:taken]...); len(s.head) == HeadSize {
			s.begin()
		}
	}
	if s.split(chunk[taken:]); s.err != nil {
		return 0, s.err
	}
	return len(chunk), nil
}

// Close delivers the lines that are left.
func (s *Splitter) Close() error {
	if !s.sniffed {
		s.begin()
	}
	s.parse(s.cutter.Rest())
	return s.err
}

// Counts says what has been read so far.
func (s *Splitter) Counts() Counts { return s.parser.Counts }

func (s *Splitter) begin() {
	var skip int
	skip, s.err = Sniff(s.head)
	s.sniffed = true
	s.split(s.head[skip:])
}

func (s *Splitter) split(chunk []byte) {
	first, others := s.cutter.Cut(chunk, &s.room)
	s.parse(first)
	s.parse(others)
}

func (s *Splitter) parse(text []byte) {
	if s.err == nil {
		s.err = s.parser.Lines(text)
	}
}
