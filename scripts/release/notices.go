package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesPath = "dist/THIRD-PARTY-NOTICES.txt"

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)

// writeNotices gathers the licences of Go and of every module in any binary.
func writeNotices() error {
	root, err := platforms[0].run("env", "GOROOT")
	if err != nil {
		return err
	}
	dirs := map[string]string{"Go": root}
	for _, p := range append(platforms, platform{"js", "wasm"}) {
		program := "./cmd/umbel"
		if p.os == "js" {
			program = "./wasm"
		}
		modules, err := p.run("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", program)
		if err != nil {
			return err
		}
		for line := range strings.SplitSeq(modules, "\n") {
			name, dir, _ := strings.Cut(line, "\t")
			dirs[name] = dir
		}
	}

	text := []byte("Umbel's programs include the software below, under these terms.\n")
	for _, name := range slices.Sorted(maps.Keys(dirs)) {
		text = fmt.Appendf(text, "\n%s\n%s\n", name, strings.Repeat("=", len(name)))
		if text, err = appendNotices(text, dirs[name]); err != nil {
			return err
		}
	}
	return os.WriteFile(noticesPath, text, 0o666)
}

func appendNotices(text []byte, dir string) ([]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !noticeName.MatchString(e.Name()) })
	if len(entries) == 0 {
		return nil, fmt.Errorf("%s has no licence file", dir)
	}
	for _, e := range entries {
		notice, err := os.ReadFile(filepath.Join(dir, e.Name()))
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n%s", notice)
	}
	return text, nil
}
