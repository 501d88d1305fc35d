//go:build js && wasm

package main

import (
	"strings"
	"syscall/js"

	"github.com/umbel/umbel/core/command"
	"github.com/umbel/umbel/core/units"
)

// mostInSession leaves room for the filter that a command is replacing, and for the gap left by the one before.
const mostInSession = 800 << 20

func newSession([]js.Value) (any, error) { return hold(command.NewSession(0)), nil }

// inSession lends a session what is free of the instance's budget, for the time of work.
func inSession(id js.Value, work func(s *command.Session) (any, error)) (any, error) {
	s, err := find[command.Session](id)
	if err != nil {
		return nil, err
	}
	before := s.Used()
	s.SetBudget(min(before+memory.free(), mostInSession))
	result, err := work(s)
	memory.used += s.Used() - before
	return result, err
}

// pieces collects replies in JavaScript, where they take none of the budget.
type pieces struct {
	array js.Value
	size  int
}

const mostReplies = 256 << 20

func (p *pieces) Write(text []byte) (int, error) {
	if p.size += len(text); p.size > mostReplies {
		return 0, &command.Error{Code: command.Limit, Explanation: "a script's replies have at most " + units.Count(mostReplies) + " bytes"}
	}
	p.array.Call("push", toUint8Array(text))
	return len(text), nil
}

func run(args []js.Value) (any, error) {
	return inSession(args[0], func(s *command.Session) (any, error) {
		replies := &pieces{array: js.ValueOf(array{})}
		return replies.array, s.Run(&jsFile{bytes: args[1]}, replies, nil)
	})
}

func exec(args []js.Value) (any, error) {
	return inSession(args[0], func(s *command.Session) (any, error) {
		reply := s.Exec(args[1].String())
		return object{"text": reply.Text, "explanation": reply.Explanation}, nil
	})
}

// A page shows so many entries of a transcript, and so many bytes of each text.
const (
	mostEntries = 400
	mostText    = 2000
)

// transcript runs a script for display: it returns the last lines with their replies, and the number before them.
func transcript(args []js.Value) (any, error) {
	return inSession(args[0], func(s *command.Session) (any, error) {
		type entry struct{ line, text, explanation string }
		var entries []entry
		earlier := 0
		lines := command.Lines(&jsFile{bytes: args[1]})
		for lines.Scan() {
			line := lines.Text()
			reply := s.Exec(line)
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			if entries = append(entries, entry{clip(line), clip(reply.Text), reply.Explanation}); len(entries) > mostEntries {
				entries, earlier = entries[1:], earlier+1
			}
		}
		return object{"earlier": earlier, "entries": arrayOf(entries, func(e entry) object {
			return object{"line": e.line, "text": e.text, "explanation": e.explanation}
		})}, lines.Err()
	})
}

func clip(text string) string {
	if len(text) <= mostText {
		return text
	}
	return strings.ToValidUTF8(text[:mostText], "") + "… (" + units.Count(uint64(len(text)-mostText)) + " more bytes)"
}

func verbs([]js.Value) (any, error) {
	return arrayOf(command.Verbs(), func(v command.Verb) object {
		return object{"name": v.Name, "usage": v.Usage(), "help": v.Help}
	}), nil
}
