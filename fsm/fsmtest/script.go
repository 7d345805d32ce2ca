package fsmtest

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
)

// Step is one line of a script: a verb, perhaps whom it is about, named
// arguments, and perhaps a JSON object.
//
//	book ana start=19:00 party=2 override
type Step struct {
	Verb, Name, JSON string
	// unread holds the arguments that nothing has asked for, which are mistakes.
	arguments, unread map[string]string
}

// Has reports whether the step has an argument.
func (s Step) Has(name string) bool {
	delete(s.unread, name)
	_, has := s.arguments[name]
	return has
}

// Text returns an argument, or a default.
func (s Step) Text(name, otherwise string) string {
	if s.Has(name) {
		return s.arguments[name]
	}
	return otherwise
}

// Number is Text for a number.
func (s Step) Number(name string, otherwise int) int {
	number, err := strconv.Atoi(s.Text(name, strconv.Itoa(otherwise)))
	if err != nil {
		s.unread[name] = err.Error()
	}
	return number
}

func parseStep(line string) Step {
	words, object, hasJSON := strings.Cut(line, "{")
	s := Step{arguments: map[string]string{}, unread: map[string]string{}}
	if hasJSON {
		s.JSON = "{" + object
	}
	for i, word := range strings.Fields(words) {
		switch name, value, named := strings.Cut(word, "="); {
		case i == 0:
			s.Verb = word
		case i == 1 && !named:
			s.Name = word
		default:
			s.arguments[name], s.unread[name] = value, value
		}
	}
	return s
}

// RunScript runs a datadriven file, each of whose directives is a story with a
// step on each line. The output repeats each step with its answer, and leaves
// out those that answer "ok".
func RunScript(t *testing.T, path string, run func(Step) string) {
	datadriven.RunTest(t, path, func(t *testing.T, story *datadriven.TestData) string {
		var answers strings.Builder
		for line := range strings.Lines(story.Input) {
			step := parseStep(line)
			if answer := run(step); answer != "ok" {
				fmt.Fprintf(&answers, "%s: %s\n", strings.TrimSpace(line), answer)
			}
			if len(step.unread) > 0 {
				story.Fatalf(t, "%q cannot use %v", line, step.unread)
			}
		}
		return answers.String()
	})
}
