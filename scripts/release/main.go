// Command release does the steps of `make dist`. Run it from the root of the checkout.
//
//	release notices           writes dist/THIRD-PARTY-NOTICES.txt
//	release archives VERSION  fills dist/release
package main

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"strings"
)

type platform struct{ os, arch string }

var platforms = []platform{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

func main() {
	log.SetFlags(0)
	err := errors.New("usage: release notices | release archives VERSION")
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == "notices":
		err = writeNotices()
	case len(args) == 2 && args[0] == "archives":
		err = writeArchives(args[1])
	}
	if err != nil {
		log.Fatal(err)
	}
}

// run runs the go command for the platform, and returns what it prints.
func (p platform) run(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}
