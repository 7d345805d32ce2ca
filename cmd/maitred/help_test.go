package main

import (
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/maitred/maitred/internal/devcluster/clustertest"
)

// dryParser parses as the program does, but opens no file and never exits.
func dryParser(t *testing.T, out *strings.Builder) *kong.Kong {
	anyPath := kong.MapperFunc(func(ctx *kong.DecodeContext, _ reflect.Value) error {
		_, err := ctx.Scan.PopValue("path")
		return err
	})
	return newParser(t.Context(), kong.Writers(out, out), kong.Exit(func(int) {}), kong.TypeMapper(reflect.TypeFor[*os.File](), anyPath),
		kong.NamedMapper("existingfile", anyPath), kong.NamedMapper("existingdir", anyPath), kong.NamedMapper("filecontent", anyPath))
}

// arguments splits an example as a shell would, from maitred's first argument to a pipe or a comment.
func arguments(example string) (args []string) {
	_, rest, _ := strings.Cut(example, "maitred ")
	for _, word := range regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"'])+`).FindAllString(rest, -1) {
		if strings.ContainsAny(word[:1], "|<>#&") {
			break
		}
		args = append(args, strings.NewReplacer(`"`, "", "'", "").Replace(word))
	}
	return args
}

func TestEveryHelpHasAnExampleThatParses(t *testing.T) {
	var visit func(node *kong.Node, path []string)
	visit = func(node *kong.Node, path []string) {
		var help strings.Builder
		_, _ = dryParser(t, &help).Parse(append(path, "--help")) // After printing the help, it complains of missing flags.
		_, shown, _ := strings.Cut(strings.ReplaceAll(help.String(), "\\\n", ""), "Example")
		ownExamples := 0
		for _, example := range regexp.MustCompile(`(?m)^ {4}.*maitred .*`).FindAllString(shown, -1) {
			args := arguments(example)
			if _, err := dryParser(t, new(strings.Builder)).Parse(args); err != nil {
				t.Errorf("%s: %v", example, err)
			} else if len(args) >= len(path) && slices.Equal(args[:len(path)], path) {
				ownExamples++
			}
		}
		if ownExamples == 0 {
			t.Errorf("maitred %s --help has no example of that command", strings.Join(path, " "))
		}
		for _, child := range node.Children {
			if !child.Hidden {
				visit(child, append(slices.Clip(path), child.Name))
			}
		}
	}
	visit(dryParser(t, new(strings.Builder)).Model.Node, nil)
}

func TestTheProgramSaysWhatItIs(t *testing.T) {
	const version, usage = `^maitred \S+, built with go1\.\S+ for \w+/\w+\n$`, `(?s)^Usage: maitred .*maitred dev`
	for args, want := range map[string]string{"version": version, "--version": version, "": usage,
		"help": usage, "help import rooms": `^Usage: maitred import rooms`} {
		output, err := exec.Command(clustertest.Binary(t), strings.Fields(args)...).Output()
		if err != nil || !regexp.MustCompile(want).Match(output) {
			t.Errorf("maitred %s: %v\n%s", args, err, output)
		}
	}
}
