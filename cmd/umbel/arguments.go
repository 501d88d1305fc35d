package main

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Where Kong reads a command line otherwise than grep would.

// flagsFirst moves a command's flags ahead of its other arguments, because
// Kong ends a list of files at the first flag.
func flagsFirst(root *kong.Node, args []string) ([]string, error) {
	node := findCommand(root, args[0])
	if node == nil || node.Hidden {
		return args, nil
	}
	flags, others := []string{args[0]}, []string{"--"}
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return slices.Concat(flags, others, args[i+1:]), nil
		case !looksLikeFlag(arg):
			others = append(others, arg)
		default:
			flags = append(flags, arg)
			if flag := awaitingValue(node, arg); flag != nil {
				if i++; i == len(args) || flag.Short != 'e' && looksLikeFlag(args[i]) { // a key may look like anything
					return nil, fmt.Errorf("%s needs a value", arg)
				}
				flags = append(flags, args[i])
			}
		}
	}
	return append(flags, others...), nil
}

func looksLikeFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && (arg[1] < '0' || arg[1] > '9')
}

func findCommand(parent *kong.Node, name string) *kong.Node {
	if i := slices.IndexFunc(parent.Children, func(n *kong.Node) bool { return n.Name == name }); i >= 0 {
		return parent.Children[i]
	}
	return nil
}

// awaitingValue returns the flag, if any, whose value is the argument after arg: "--output", "-o" or "-qo".
func awaitingValue(node *kong.Node, arg string) *kong.Flag {
	switches := ""
	for _, flag := range node.Flags {
		if flag.IsBool() && flag.Short != 0 {
			switches += string(flag.Short)
		}
	}
	letters, dashed := strings.CutPrefix(arg, "-")
	for _, flag := range node.Flags {
		if dashed && !flag.IsBool() && (letters == "-"+flag.Name || strings.TrimLeft(letters, switches) == string(flag.Short)) {
			return flag
		}
	}
	return nil
}

// exactStrings keeps the bytes of paths and keys. Kong's own mapper replaces invalid UTF-8.
var exactStrings = kong.KindMapper(reflect.String, kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
	text, err := popValue(ctx)
	target.SetString(text)
	return err
}))

// repeated is a flag that may be given many times. Unlike Kong's slices, it keeps an empty value.
type repeated []string

func (r *repeated) Decode(ctx *kong.DecodeContext) error {
	text, err := popValue(ctx)
	*r = append(*r, text)
	return err
}

func popValue(ctx *kong.DecodeContext) (string, error) {
	token := ctx.Scan.Pop()
	if token.IsEOL() {
		return "", errors.New("a value must follow")
	}
	return fmt.Sprint(token.Value), nil
}
