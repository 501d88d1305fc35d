package keyfile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// otherDelimiters are those that a file may have in place of the one in use.
var otherDelimiters = []struct{ char, plural, flag string }{
	{";", "semicolons", "';'"},
	{"\t", "tabs", "tab"},
	{",", "commas", "','"},
	{"|", "bars", "'|'"},
	{":", "colons", "':'"},
}

var hashAndCount = regexp.MustCompile(`^[[:xdigit:]]+:[0-9]+$`)

// checkDelimiter looks at the first row of a file whose delimiter is only assumed.
// With a wrong one, column 1 would be the whole line, and nothing else would object.
func checkDelimiter(row []string, assumed byte) error {
	if row == nil {
		return nil
	}
	for _, d := range otherDelimiters {
		likely := strings.Contains(row[0], d.char) && (len(row) == 1 || d.char == ";" || d.char == "\t")
		if likely && d.char[0] != assumed && (d.char != ":" || hashAndCount.MatchString(row[0])) {
			return fmt.Errorf("the first row seems to be separated by %s: give --delimiter %s, or --delimiter %q if %s is one field",
				d.plural, d.flag, assumed, brief(row[0]))
		}
	}
	return nil
}

// notFound lists the likeliest header among rows, and says why the name may be missing.
func (c *columns) notFound(rows []row, delimiter byte) error {
	if len(rows) == 0 {
		return fmt.Errorf("no column is named %q: there is no header in the first 1 MiB", c.name)
	}
	header := likeliestHeader(rows)
	cause := "if there is no header, give the column's number"
	for _, field := range header.fields {
		if name := letters(c.name); name != "" && strings.Contains(letters(field), name) {
			cause = "did you mean " + brief(field) + "?"
			break
		}
	}
	if !utf8.ValidString(strings.Join(header.fields, "")) {
		cause = "it is not UTF-8: save the file as UTF-8"
	}
	if r, advice := c.withOtherDelimiter(rows, delimiter); advice != "" {
		header, cause = r, advice
	}
	return fmt.Errorf("no column is named %q: the header has %s; %s", c.name, header, cause)
}

func likeliestHeader(rows []row) row {
	return slices.MaxFunc(rows, func(a, b row) int { return a.filled - b.filled })
}

// String lists the row's fields for a message.
func (r row) String() string {
	const most = 30
	var names []string
	for _, field := range r.fields[:min(most, len(r.fields))] {
		names = append(names, brief(field))
	}
	if len(r.fields) > most {
		names = append(names, fmt.Sprintf("and %d more", len(r.fields)-most))
	}
	return strings.Join(names, ", ")
}

// withOtherDelimiter returns the first row in which another delimiter would bring out the name.
func (c *columns) withOtherDelimiter(rows []row, delimiter byte) (_ row, advice string) {
	for _, r := range rows {
		line := strings.ReplaceAll(strings.Join(r.fields, string(delimiter)), `"`, "")
		for _, d := range otherDelimiters {
			if d.char[0] != delimiter && len(c.matches(strings.Split(line, d.char))) > 0 {
				return r, "it seems to be separated by " + d.plural + ": give --delimiter " + d.flag
			}
		}
	}
	return row{}, ""
}

var notLetters = regexp.MustCompile(`[^\pL\pN]+`)

func letters(text string) string { return notLetters.ReplaceAllString(strings.ToLower(text), "") }

// brief quotes text for a message.
func brief(text string) string {
	if utf8.RuneCountInString(text) > 60 {
		return fmt.Sprintf("%.60q...", text)
	}
	return strconv.Quote(text)
}
