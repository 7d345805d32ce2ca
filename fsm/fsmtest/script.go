package fsmtest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"github.com/go-json-experiment/json"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
)

// Step is one line of a script: a verb, perhaps whom it is about, named
// arguments, and perhaps a JSON object.
//
//	book ana start=19:00 party=2 override
type Step struct {
	Verb, Name, JSON string
	// unread holds the arguments that the step's handler has not read. Any that remain are mistakes in the script.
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

// Number returns an argument as a number, or a default.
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

// Scenario is what the stories of restaurants and of hotels have in common.
type Scenario struct {
	// Step is the one being run.
	Step
	T      *testing.T
	guests []string // in order of their reservations' numbers
}

// Story is one file's scenario. Its "open" step starts a new replica.
type Story interface {
	Run() string
	Audit() string
}

// RunScenarios runs the datadriven files in testdata, each of whose directives
// has a step on each line, and recounts the inventory after every step. The
// output repeats each step with its answer, and leaves out those that answer "ok".
func RunScenarios(t *testing.T, begin func(*Scenario) Story) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		s := &Scenario{T: t}
		story := begin(s)
		datadriven.RunTest(t, path, func(t *testing.T, directive *datadriven.TestData) string {
			var answers strings.Builder
			for line := range strings.Lines(directive.Input) {
				s.Step = parseStep(line)
				if s.Verb == "open" {
					s.guests = nil
				}
				if answer := story.Run(); answer != "ok" {
					fmt.Fprintf(&answers, "%s: %s\n", strings.TrimSpace(line), answer)
				}
				story.Audit()
				if len(s.unread) > 0 {
					directive.Fatalf(t, "%q cannot use %v", line, s.unread)
				}
			}
			return answers.String()
		})
	})
}

// Entered records the step's name as the name of the reservation that it made, if it made one.
func (s *Scenario) Entered(result fsm.Result) fsm.Result {
	if result.Reservation != nil {
		s.guests = append(s.guests, s.Name)
	}
	return result
}

// Subject is the number of the reservation that the step names.
func (s *Scenario) Subject() uint64 { return uint64(slices.Index(s.guests, s.Name) + 1) }

// Guest is the name of a reservation.
func (s *Scenario) Guest(number uint64) string { return s.guests[number-1] }

// Decode applies JSON objects to a document, one after another. An object may be empty.
func (s *Scenario) Decode(into any, layers ...string) {
	for _, layer := range layers {
		if err := json.Unmarshal([]byte(cmp.Or(layer, "{}")), into, json.RejectUnknownMembers(true)); err != nil {
			s.T.Fatal(s.Verb, err)
		}
	}
}

// Status returns a reservation's status, with the reason if it is cancelled.
func Status(r *booking.Reservation) string {
	return strings.TrimSpace(r.Status.String() + " " + r.CancelReason.String())
}
