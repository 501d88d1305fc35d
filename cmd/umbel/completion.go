package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" choices:"bash zsh fish" help:"bash, zsh or fish."`
}

func (*completionCommand) Help() string {
	return `Put the line for your shell in ~/.bashrc, in ~/.zshrc after compinit, or in ~/.config/fish/config.fish.

  eval "$(umbel completion bash)"
  eval "$(umbel completion zsh)"
  umbel completion fish | source`
}

// Each script asks `umbel complete`, and offers files if that has no answer.
var completionScripts = map[string]string{
	"bash": `_umbel() {
	local IFS=$'\n'
	COMPREPLY=($(umbel complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" | cut -f1))
}
complete -o default -F _umbel umbel
`,
	"zsh": `#compdef umbel
_umbel() {
	local -a found=(${(f)"$(umbel complete -- "${(@)words[2,CURRENT]}")"})
	found=(${found/$'\t'/:})
	_describe umbel found || _files
}
compdef _umbel umbel
`,
	"fish": `function __umbel_complete
	set -l words (commandline -opc) (commandline -ct)
	umbel complete -- $words[2..] | string match -r '.+'; or __fish_complete_path (commandline -ct)
end
complete -c umbel -f -a '(__umbel_complete)'
`,
}

func (c *completionCommand) Run(a *app) error {
	_, err := fmt.Fprint(a.stdout, completionScripts[c.Shell])
	return err
}

// completeCommand prints what the last of its words could become, each with a tab and its help.
type completeCommand struct {
	Words []string `arg:""`
}

func (c *completeCommand) Run(a *app, parser *kong.Kong) error {
	before, word := c.Words[:len(c.Words)-1], c.Words[len(c.Words)-1]
	before = slices.DeleteFunc(before, func(w string) bool { return w == "=" }) // bash cuts --keys=hex into three words
	lead := ""
	if flag, value, joined := strings.Cut(word, "="); joined {
		if word = value; flag != "" {
			before, lead = append(before, flag), flag+"="
		}
	}
	var lines strings.Builder
	for _, choice := range choicesAfter(parser.Model.Node, before, strings.HasPrefix(word, "-")) {
		if strings.HasPrefix(choice, word) {
			lines.WriteString(lead + choice + "\n")
		}
	}
	_, err := fmt.Fprint(a.stdout, lines.String())
	return err
}

func choicesAfter(node *kong.Node, words []string, wantFlag bool) (choices []string) {
	if len(words) > 0 {
		node = cmp.Or(findCommand(node, words[0]), node)
		if flag := awaitingValue(node, words[len(words)-1]); flag != nil {
			return strings.Fields(flag.Tag.Get("choices"))
		}
	}
	if wantFlag {
		for _, flag := range slices.Concat(node.AllFlags(true)...) {
			choices = append(choices, "--"+flag.Name+"\t"+flag.Help)
		}
		return choices
	}
	for _, child := range node.Children {
		if !child.Hidden {
			choices = append(choices, child.Name+"\t"+child.Help)
		}
	}
	for _, argument := range node.Positional {
		choices = append(choices, strings.Fields(argument.Tag.Get("choices"))...)
	}
	return choices
}
