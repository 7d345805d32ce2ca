package loadtest

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// value is a place in a scenario file. Reading one that is absent gives a
// default, and the file's first mistake is kept in problem.
type value struct {
	node    *yaml.Node // nil if it is absent
	path    string
	problem *error
}

func (v value) fail(format string, args ...any) {
	if *v.problem == nil && v.node != nil {
		*v.problem = fmt.Errorf("line %d: %s: %s",
			max(v.node.Line, 1), cmp.Or(strings.TrimPrefix(v.path, "."), "the file"), fmt.Sprintf(format, args...))
	}
}

func (v value) child(name string, node *yaml.Node) value {
	return value{cmp.Or(node.Alias, node), v.path + name, v.problem}
}

// decode is false if the value is absent, or not what is wanted.
func (v value) decode(into any, wanted string) bool {
	if v.node == nil {
		return false
	}
	if v.node.ShortTag() == "!!null" || v.node.Decode(into) != nil {
		v.refuse(wanted)
		return false
	}
	return true
}

func (v value) refuse(wanted string) {
	if strings.Contains(wanted, "number") && v.node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		wanted += ", without quotes"
	} else if v.node.Value != "" {
		wanted += fmt.Sprintf(", not %.40q", v.node.Value)
	}
	v.fail("give %s", wanted)
}

func (v value) duration(otherwise time.Duration) time.Duration {
	const wanted = "a duration with its unit, such as 30s or 1h30m, of up to 168h"
	var text string
	if !v.decode(&text, wanted) {
		return otherwise
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 || d > MaxDuration {
		v.refuse(wanted)
	}
	return d
}

// rate is in iterations a second.
func (v value) rate(unit time.Duration) float64 {
	const wanted = "a number of iterations, from 0 to ten million a second"
	var count float64
	v.decode(&count, wanted)
	rate := count / unit.Seconds()
	if !(rate >= 0 && rate <= maxRate) {
		v.refuse(wanted)
	}
	return rate
}

func (v value) vus() int {
	wanted := fmt.Sprintf("a whole number from 1 to %d", MaxVUs)
	var count float64
	if v.decode(&count, wanted) && (count < 1 || count > MaxVUs || count != float64(int(count))) {
		v.refuse(wanted)
	}
	return int(count)
}

func (v value) oneOf(choices ...string) (text string) {
	wanted := "one of " + strings.TrimPrefix(strings.Join(choices, ", "), ", ")
	if v.decode(&text, wanted) && !slices.Contains(choices, text) {
		v.refuse(wanted)
	}
	return text
}

// list returns a list's items. Any other value is treated as a list of one.
func (v value) list() (items []value) {
	if v.node == nil {
		return nil
	}
	if v.node.Kind != yaml.SequenceNode {
		return []value{v}
	}
	for i, item := range v.node.Content {
		items = append(items, v.child(fmt.Sprintf("[%d]", i), item))
	}
	return items
}

// entries yields names and their values, in the file's order.
func (v value) entries() iter.Seq2[string, value] {
	var nodes map[string]yaml.Node
	if v.node != nil && v.node.Kind != yaml.MappingNode {
		v.refuse("names with their values")
	} else if v.node != nil {
		if err := v.node.Decode(&nodes); err != nil {
			v.fail("%v", err)
		}
	}
	names := slices.SortedFunc(maps.Keys(nodes), func(a, b string) int {
		return cmp.Or(nodes[a].Line-nodes[b].Line, nodes[a].Column-nodes[b].Column)
	})
	return func(yield func(string, value) bool) {
		for _, name := range names {
			if !yield(name, v.child("."+name, new(nodes[name]))) {
				return
			}
		}
	}
}

// options are the entries of a value that takes only certain names.
type options struct {
	value
	given         map[string]value
	known, lacked []string
}

func (v value) options() *options { return &options{value: v, given: maps.Collect(v.entries())} }

func (o *options) optional(name string) value {
	o.known = append(o.known, name)
	return cmp.Or(o.given[name], value{problem: o.problem})
}

// required does not report a missing name itself. close does, after any unknown names, since a misspelt name is the
// more useful error.
func (o *options) required(name string) value {
	v := o.optional(name)
	if v.node == nil {
		o.lacked = append(o.lacked, name)
	}
	return v
}

// close refuses the names that nothing has asked for, and then those that are missing.
func (o *options) close() {
	for name, v := range o.entries() {
		if !slices.Contains(o.known, name) {
			v.fail("there is no such option here: choose from %s", strings.Join(slices.Sorted(slices.Values(o.known)), ", "))
		}
	}
	if len(o.lacked) > 0 {
		o.fail("it needs %s", strings.Join(o.lacked, " and "))
	}
}
