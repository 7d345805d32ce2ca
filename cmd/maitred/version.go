package main

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
)

// release is the tag that the program was built from, or else Go's name for the commit.
func release() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return "(unknown)"
}

type versionCommand struct{ reporting }

func (versionCommand) Help() string { return examples("maitred version --json") }

func (c *versionCommand) Run() error {
	platform := runtime.GOOS + "/" + runtime.GOARCH
	return c.report(map[string]string{"release": release(), "go": runtime.Version(), "platform": platform}, func(w io.Writer) {
		fmt.Fprintf(w, "maitred %s, built with %s for %s\n", release(), runtime.Version(), platform)
	})
}
