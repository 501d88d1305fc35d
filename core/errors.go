package core

import (
	"errors"
	"strconv"
)

// The kinds of error, for [errors.Is]. The error itself gives the details.
var (
	// ErrInvalid is a senseless size, rate or other parameter.
	ErrInvalid = errors.New("invalid parameter")
	// ErrLimit is a request past a limit of the layout or of this machine.
	ErrLimit = errors.New("past a limit")
	// ErrSecret is a secret that is missing, wrong or not needed.
	ErrSecret = errors.New("wrong secret")
	// ErrEncoding is a key encoding that is missing, or is not the filter's.
	ErrEncoding = errors.New("wrong key encoding")
)

// kindError stands in for fmt.Errorf, which would add 160 kB to the WebAssembly module.
type kindError struct {
	kind error
	text string
}

func (e kindError) Error() string { return e.text }
func (e kindError) Unwrap() error { return e.kind }

func invalid(text string) error { return kindError{ErrInvalid, text} }
func limit(text string) error   { return kindError{ErrLimit, text} }

// A MismatchError says why two filters cannot be combined.
type MismatchError struct {
	Field string // the first parameter that differs
	A, B  string // its value in each filter
	Hint  string // the likely cause, if there is one
}

func (e *MismatchError) Error() string { return e.Explain("one filter", "the other") }

// Explain is Error with names for the two filters.
func (e *MismatchError) Explain(a, b string) string {
	text := e.Field + " differs: " + a + " has " + e.A + ", " + b + " has " + e.B
	if e.Hint != "" {
		text += "; " + e.Hint
	}
	return text
}

// A KeyError is a key that the filter's encoding cannot read.
type KeyError struct {
	Index  int    // the key's place in its batch
	Key    string // the key, quoted, and cut short if long
	Reason string
}

func (e *KeyError) Error() string { return "key " + e.Key + " " + e.Reason }

func quote(text []byte) string {
	const most = 80
	if len(text) > most {
		return strconv.Quote(string(text[:most])) + "..."
	}
	return strconv.Quote(string(text))
}
