package command

import (
	"cmp"
	"errors"
	"math"
	"strconv"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/units"
)

// The commands that change a session. Each reads its arguments, then finds its
// filters, then matches them, and that is the order in which errors are reported.

const done = "OK"

func (s *Session) initialize(args [][]byte) (string, error) {
	m, errM := units.ParseCount(string(args[1]))
	k, errK := parseInt(args[2])
	spec := core.Spec{Params: core.Params{M: m, K: k, Layout: core.Textbook}}
	if err := cmp.Or(errM, errK, spec.Validate()); err != nil {
		return "", err
	}
	return done, s.Create(string(args[0]), spec.Params, spec.New)
}

func (s *Session) reserve(args [][]byte) (string, error) {
	config, err := parseConfig(args[1], args[2])
	if err == nil && len(args) > 3 {
		config.Seed, err = units.ParseCount(string(args[3]))
	}
	if err != nil {
		return "", err
	}
	spec, err := config.Spec()
	if err != nil {
		return "", err
	}
	return done, s.Create(string(args[0]), spec.Params, spec.New)
}

func (s *Session) add(args [][]byte) (string, error) {
	f, err := s.find(args[0])
	if err != nil {
		return "", err
	}
	return done, f.Add(args[1])
}

func (s *Session) fill(args [][]byte) (string, error) {
	prefix := args[1]
	first, errFirst := units.ParseCount(string(args[2]))
	last, errLast := units.ParseCount(string(args[3]))
	f, errFind := s.find(args[0])
	switch err := cmp.Or(errFirst, errLast, errFind); {
	case err != nil:
		return "", err
	case first > last:
		return "", &Error{Syntax, "the first number is larger than the last"}
	case last-first >= MaxFill:
		return "", &Error{Limit, "one FILL adds at most " + units.Count(MaxFill) + " keys"}
	case len(prefix) > MaxWord:
		return "", &Error{Limit, "a prefix has at most " + units.Count(MaxWord) + " bytes"}
	}
	if f.Spec().Keys != core.Text { // a key may be refused, so try them all before adding any
		found := make([]bool, fillBatch)
		if err := numbered(prefix, first, last, func(keys [][]byte) error { return f.HasBatch(keys, found) }); err != nil {
			return "", err
		}
	}
	return done, numbered(prefix, first, last, f.AddBatch)
}

const fillBatch = 1024

// numbered passes take, in batches, prefix followed by each number from first to last.
func numbered(prefix []byte, first, last uint64, take func(keys [][]byte) error) error {
	var text []byte
	var keys [][]byte
	for n := first; ; n++ {
		start := len(text)
		text = strconv.AppendUint(append(text, prefix...), n, 10)
		keys = append(keys, text[start:])
		if n == last || len(keys) == fillBatch {
			if err := take(keys); err != nil || n == last {
				return err
			}
			text, keys = text[:0], keys[:0]
		}
	}
}

func (s *Session) union(args [][]byte) (string, error)     { return s.combine(core.Union, args) }
func (s *Session) intersect(args [][]byte) (string, error) { return s.combine(core.Intersect, args) }

func (s *Session) combine(operation func(...*core.Filter) (*core.Filter, error), args [][]byte) (string, error) {
	inputs, err := s.findMatching(args[1:])
	if err != nil {
		return "", err
	}
	return done, s.Create(string(args[0]), inputs[0].Spec().Params, func() (*core.Filter, error) { return operation(inputs...) })
}

func (s *Session) drop(args [][]byte) (string, error) {
	_, err := s.find(args[0])
	s.Drop(string(args[0]))
	return done, err
}

func (s *Session) find(name []byte) (*core.Filter, error) {
	if f := s.filters[string(name)]; f != nil {
		return f, nil
	}
	return nil, &Error{NoFilter, "there is no filter named " + quote(name)}
}

func (s *Session) findMatching(names [][]byte) (_ []*core.Filter, err error) {
	filters := make([]*core.Filter, len(names))
	for i, name := range names {
		if filters[i], err = s.find(name); err != nil {
			return nil, err
		}
	}
	for i, f := range filters {
		if mismatch, ok := errors.AsType[*core.MismatchError](filters[0].Spec().Match(f.Spec().Params)); ok {
			return nil, &Error{Mismatch, mismatch.Explain(string(names[0]), string(names[i]))}
		}
	}
	return filters, nil
}

func parseConfig(n, p []byte) (core.Config, error) {
	keys, errKeys := units.ParseCount(string(n))
	rate, errRate := units.ParseRate(string(p))
	return core.Config{N: keys, Rate: rate}, cmp.Or(errKeys, errRate)
}

func parseInt(word []byte) (int, error) {
	n, err := units.ParseCount(string(word))
	if n > math.MaxInt32 {
		return 0, &Error{Limit, quote(word) + " is too large"}
	}
	return int(n), err
}
