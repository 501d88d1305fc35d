package bulk

import (
	"errors"
	"fmt"
	"io/fs"
)

// failure returns an error that wraps kind without adding kind's own words to the text.
func failure(kind error, text string, args ...any) error {
	return kindError{kind, fmt.Sprintf(text, args...)}
}

type kindError struct {
	kind error
	text string
}

func (e kindError) Error() string { return e.text }
func (e kindError) Unwrap() error { return e.kind }

// withoutPath drops from an error the name of a file of our own, which would only puzzle.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
