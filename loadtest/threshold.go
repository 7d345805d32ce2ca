package loadtest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Threshold is a condition on a metric. Durations are in milliseconds.
type Threshold struct {
	Metric string
	// Condition is in k6's spelling, such as p(99)<10.
	Condition string

	statistic statistic
	operator  string
	limit     float64
}

var thresholdForm = regexp.MustCompile(`^([\w-]+)=((avg|min|med|max|count|rate|p\((\d+(?:\.\d+)?)\))(<=|>=|==|!=|<|>)(\d+(?:\.\d+)?))$`)

// UnmarshalText reads a metric and its condition, as in search_duration=p(99)<10.
func (t *Threshold) UnmarshalText(text []byte) error {
	parts := thresholdForm.FindStringSubmatch(strings.ReplaceAll(string(text), " ", ""))
	if parts == nil {
		return fmt.Errorf("threshold %q is not like search_duration=p(99)<10 or errors=count==0", text)
	}
	*t = Threshold{Metric: parts[1], Condition: parts[2], statistic: statistic{name: parts[3]}, operator: parts[5]}
	t.limit, _ = strconv.ParseFloat(parts[6], 64) // The pattern admits only numbers.
	t.statistic.percentile, _ = strconv.ParseFloat(parts[4], 64)
	if t.statistic.name == "med" {
		t.statistic.percentile = 50
	}
	if t.statistic.percentile > 100 {
		return fmt.Errorf("threshold %q: a percentile is at most 100", text)
	}
	return nil
}

// check refuses, before any load is sent, a threshold that could never be judged.
func (t Threshold) check(metrics registry) error {
	m := metrics[t.Metric]
	if m == nil {
		return fmt.Errorf("threshold on %s: this run measures only %s",
			t.Metric, strings.Join(slices.Sorted(maps.Keys(metrics)), ", "))
	}
	_, counts := m.(*counter)
	if name := t.statistic.name; name != "count" && counts != (name == "rate") {
		return fmt.Errorf("threshold on %s: a counter has count and rate, and a duration has count, avg, min, med, "+
			"max and p(N)", t.Metric)
	}
	return nil
}

// Verdict is a threshold once judged. A duration with no samples has no Value, and fails.
type Verdict struct {
	Metric    string   `json:"metric"`
	Condition string   `json:"condition"`
	Value     *float64 `json:"value"`
	OK        bool     `json:"ok"`
}

func (t Threshold) judge(metrics registry, elapsed time.Duration) Verdict {
	verdict := Verdict{Metric: t.Metric, Condition: t.Condition}
	if value, known := metrics[t.Metric].statistic(t.statistic, elapsed); known {
		verdict.Value = &value
		verdict.OK = map[string]bool{
			"<": value < t.limit, "<=": value <= t.limit, "==": value == t.limit,
			">": value > t.limit, ">=": value >= t.limit, "!=": value != t.limit,
		}[t.operator]
	}
	return verdict
}

func judge(thresholds []Threshold, metrics registry, elapsed time.Duration) (verdicts []Verdict) {
	for _, t := range thresholds {
		verdicts = append(verdicts, t.judge(metrics, elapsed))
	}
	return verdicts
}

func allHold(verdicts []Verdict) bool {
	return !slices.ContainsFunc(verdicts, func(v Verdict) bool { return !v.OK })
}
