package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/umbel/umbel/core"
	"github.com/umbel/umbel/core/format"
)

var foreignDir = must(filepath.Abs("../../core/format/testdata/foreign"))

// A vector describes a file that another library wrote.
type vector struct {
	File, Format, Encoding, Members string
	Strategy, Version, Seed, N      int
	P, BitCount                     float64
	MemberRange                     [2]int
	MergedFrom                      []string
}

func (v vector) buildFlags() []string {
	flags := strings.Fields(fmt.Sprintf("-n %d -p %v --seed %d --format %s", v.N, v.P, v.Seed, v.Format))
	switch {
	case v.Format == "guava" && v.Strategy == 0:
		return append(flags, "--layout", "guava-legacy")
	case v.Format == "spark" && v.Version == 1:
		return append(flags, "--layout", "spark-v1")
	}
	return flags
}

func TestForeignVectors(t *testing.T) {
	vectors := workDir{t, foreignDir}
	var manifest struct{ Filters []vector }
	if err := json.Unmarshal(vectors.read("manifest.json"), &manifest); err != nil || len(manifest.Filters) == 0 {
		t.Fatal("no vectors: ", err)
	}
	for _, v := range manifest.Filters {
		t.Run(v.File, func(t *testing.T) {
			t.Parallel()
			d, want := newWorkDir(t), vectors.read(v.File)
			keys := "--keys=" + map[string]string{"utf8": "text", "utf16le": "utf16", "bytes": "hex", "long": "int64", "int": "int32"}[v.Encoding]
			members := strings.Split(string(vectors.read(v.Members)), "\n")[v.MemberRange[0]:v.MemberRange[1]]
			d.write("theirs", want)
			if info := d.info("theirs"); info["format"] != v.Format || info["popcount"] != v.BitCount {
				t.Errorf("info gives %v", info)
			}

			// A key file cannot hold the empty key, so it is asked for with -e, and added through the library.
			hasEmpty := slices.Contains(members, "")
			members = slices.DeleteFunc(members, func(key string) bool { return key == "" })
			d.write("all", []byte(strings.Join(members, "\n")))
			d.write("head", []byte(strings.Join(members[:len(members)/2], "\n")))
			d.write("tail", []byte(strings.Join(members[len(members)/2:], "\n")))
			if absent, stderr, status := d.try(nil, "check", "theirs", "all", "-v", keys); status != 1 {
				t.Errorf("status %d, absent %q, %s", status, absent, stderr)
			}
			if hasEmpty {
				d.umbel("check", "theirs", "-e", "", keys)
			}

			d.umbel(append([]string{"build", "all", "-o", "built", keys}, v.buildFlags()...)...)
			built := d.read("built")
			if hasEmpty {
				built = withEmptyKey(t, built)
			}
			if !bytes.Equal(built, want) {
				t.Error("the filter differs from the library's")
			}

			d.umbel("build", "head", "--like", "theirs", "-o", "a", keys)
			d.umbel("build", "tail", "--like", "theirs", "-o", "b", keys)
			d.umbel("union", "a", "b", "-o", "merged")
			d.same("merged", d.read("built"))
			d.umbel("add", "a", "tail", keys)
			d.same("a", d.read("built"))

			if v.MergedFrom != nil {
				vectors.umbel(append([]string{"union", "-o", filepath.Join(d.path, "merged")}, v.MergedFrom...)...)
				d.same("merged", want)
			}
		})
	}
}

func withEmptyKey(t *testing.T, file []byte) []byte {
	var out bytes.Buffer
	f := must(format.Unmarshal(file))
	if err := errors.Join(f.SetEncoding(core.Text), f.Add(nil), format.Write(&out, f)); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}
