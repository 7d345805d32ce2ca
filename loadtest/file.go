package loadtest

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// The limits on a scenario.
const (
	MaxVUs      = 4096
	MaxDuration = 7 * 24 * time.Hour
	maxRate     = 10_000_000
)

//go:embed scenarios/*.yaml
var shipped embed.FS

// BuiltInNames lists the scenario files that are part of the program.
func BuiltInNames() []string {
	names, _ := fs.Glob(shipped, "scenarios/*") // The pattern is sound.
	for i, name := range names {
		names[i] = strings.TrimSuffix(strings.TrimPrefix(name, "scenarios/"), ".yaml")
	}
	return names
}

// BuiltInFile returns one of them.
func BuiltInFile(name string) ([]byte, error) {
	text, err := shipped.ReadFile("scenarios/" + name + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("no scenario is called %q: give a .json or .yaml file, or one of %s",
			name, strings.Join(BuiltInNames(), ", "))
	}
	return text, nil
}

// BuiltIn returns the plan of one of them.
func BuiltIn(name string, shape Shape) (Plan, error) {
	text, err := BuiltInFile(name)
	if err != nil {
		return Plan{}, err
	}
	return Parse(name, text, shape)
}

// Parse reads a scenario file, in YAML or JSON, with k6's names for its options.
func Parse(name string, text []byte, shape Shape) (Plan, error) {
	var root yaml.Node
	if err := yaml.Load(text, &root); err != nil && !utf8.Valid(text) {
		return Plan{}, fmt.Errorf("%s cannot be read, and is not UTF-8: save it as that (%w)", name, err)
	} else if err != nil {
		return Plan{}, fmt.Errorf("%s is not one document of JSON, or of YAML indented with spaces: %w", name, err)
	}
	if root.Kind == yaml.DocumentNode && len(root.Content) == 1 {
		root = *root.Content[0]
	}
	var problem error
	file := value{node: &root, problem: &problem}.options()
	plan := Plan{Name: name, KillLeaderAt: file.optional("killLeaderAt").duration(0)}
	file.optional("findHighestRate").decode(&plan.FindHighestRate, "true or false")
	for name, v := range file.required("scenarios").entries() {
		plan.Scenarios = append(plan.Scenarios, readScenario(name, v))
	}
	for metric, conditions := range file.optional("thresholds").entries() {
		for _, condition := range conditions.list() {
			plan.Thresholds = append(plan.Thresholds, readThreshold(metric, condition))
		}
	}
	file.close()
	if problem == nil {
		problem = plan.Check()
	}
	if problem != nil {
		return Plan{}, fmt.Errorf("%s: %w", name, problem)
	}
	return plan.reshaped(shape), nil
}

var scenarioName = regexp.MustCompile(`^[\w-]{1,64}$`)

func readScenario(name string, v value) Scenario {
	if !scenarioName.MatchString(name) {
		v.fail("a scenario's name is up to 64 letters, digits, - and _")
	}
	o := v.options()
	s := Scenario{Name: name, StartTime: o.optional("startTime").duration(0)}
	s.To = Route(o.optional("to").oneOf("", string(ToLeader), string(ToFollower), string(ToAll)))
	s.Workload = workloads()[o.required("exec").oneOf(slices.Sorted(maps.Keys(workloads()))...)]
	switch o.required("executor").oneOf("constant-arrival-rate", "ramping-arrival-rate", "constant-vus") {
	case "constant-arrival-rate":
		s.Executor = ConstantArrivalRate{o.required("rate").rate(timeUnit(o)), o.required("duration").duration(0), maxVUs(o)}
	case "ramping-arrival-rate":
		unit := timeUnit(o)
		ramp := RampingArrivalRate{StartRate: o.optional("startRate").rate(unit), MaxVUs: maxVUs(o)}
		for _, stage := range o.required("stages").list() {
			o := stage.options()
			ramp.Stages = append(ramp.Stages, Stage{o.required("target").rate(unit), o.required("duration").duration(0)})
			o.close()
		}
		s.Executor = ramp
	case "constant-vus":
		s.Executor = ConstantVUs{cmp.Or(o.optional("vus").vus(), 1), o.required("duration").duration(0)}
	default: // Which other options it may have depends on the executor.
		v.fail("it needs an executor: constant-arrival-rate, ramping-arrival-rate or constant-vus")
	}
	o.close()
	return s
}

func timeUnit(o *options) time.Duration {
	v := o.optional("timeUnit")
	unit := v.duration(time.Second)
	if unit == 0 {
		v.fail("give more than 0s")
	}
	return max(unit, 1)
}

// maxVUs reads the number of VUs. All are made before the run, so preAllocatedVUs is only a default for maxVUs.
func maxVUs(o *options) int {
	first, v := o.optional("preAllocatedVUs").vus(), o.optional("maxVUs")
	most := v.vus()
	if most > 0 && most < first {
		v.fail("it is less than preAllocatedVUs")
	}
	return cmp.Or(most, first, 256)
}

func readThreshold(metric string, v value) (t Threshold) {
	if v.node.Kind == yaml.MappingNode {
		o := v.options()
		v = o.required("threshold")
		o.close()
	}
	var condition string
	v.decode(&condition, "a condition such as p(99)<10")
	if t.UnmarshalText([]byte(metric+"="+condition)) != nil {
		v.fail("%q is not a condition such as p(99)<10, avg<=2.5 or count==0, in milliseconds and without a unit", condition)
	}
	return t
}

// Check refuses, before any load is sent, a plan that could never be carried out or judged.
func (p Plan) Check() error {
	dry := &phase{metrics: registry{}}
	for _, s := range p.Scenarios {
		if dry.add(s).schedule.Requests == 0 || s.Executor.length() == 0 {
			return fmt.Errorf("scenario %s would send nothing: give it a rate and a duration above zero", s.Name)
		}
	}
	switch {
	case len(p.Scenarios) == 0:
		return errors.New("it has no scenarios")
	case p.length() > MaxDuration:
		return fmt.Errorf("it would run for more than %v", MaxDuration)
	case p.KillLeaderAt >= p.length():
		return errors.New("killLeaderAt is after the run has ended")
	case p.FindHighestRate && len(p.Thresholds) == 0:
		return errors.New("findHighestRate needs thresholds")
	}
	dry.metrics.trend(metricVisibility)
	dry.metrics.counter(metricUnprobed)
	dry.metrics.counter(metricLeaderChanges)
	for _, threshold := range p.Thresholds {
		if err := threshold.check(dry.metrics); err != nil {
			return err
		}
	}
	return nil
}
