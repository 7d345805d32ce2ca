package loadtest

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

const progressEvery = 2 * time.Second

// Summary is the result of a run, and the form of --summary-export.
type Summary struct {
	Scenario    string  `json:"scenario"`
	Seconds     float64 `json:"seconds"`
	Interrupted bool    `json:"interrupted"`
	// Metrics holds each metric's statistics. Durations are in milliseconds, and rates per second.
	Metrics    map[string]map[string]float64 `json:"metrics"`
	Thresholds []Verdict                     `json:"thresholds"`
	// Refusals and Errors count causes.
	Refusals map[string]int `json:"refusals"`
	Errors   map[string]int `json:"errors"`
	Notes    []string       `json:"notes"`
	// Audit is nil for a run that booked nothing.
	Audit *Audit `json:"audit,omitzero"`
}

// Passed reports whether every threshold held, and the audit found nothing.
func (s *Summary) Passed() bool {
	return !slices.ContainsFunc(s.Thresholds, func(v Verdict) bool { return !v.OK }) && (s.Audit == nil || s.Audit.OK())
}

// progress returns a function that prints the rates since it was last called.
func (p *phase) progress(w io.Writer, began time.Time) func() {
	before, last := make([]int64, len(p.scenarios)), began
	return func() {
		now := time.Now()
		line := fmt.Sprintf("%6v", now.Sub(began).Round(time.Second))
		for i, r := range p.scenarios {
			done := r.succeeded.Load() + r.refusals.Load()
			p99, _ := r.duration.statistic(statistic{"p(99)", 99}, 0)
			line += fmt.Sprintf("  %s %.0f/s, p(99) so far %.1f ms;", r.Name, float64(done-before[i])/now.Sub(last).Seconds(), p99)
			before[i] = done
		}
		last = now
		fmt.Fprintf(w, "%s  %d errors, %d dropped\n", line, p.scenarios[0].errors.Load(), p.scenarios[0].dropped.Load())
	}
}

func (p *phase) summarize(plan Plan, notes []string) *Summary {
	s := &Summary{
		Scenario: plan.Name, Seconds: p.elapsed.Seconds(), Notes: notes,
		Metrics:  map[string]map[string]float64{},
		Refusals: p.causes.refusals.snapshot(), Errors: p.causes.errors.snapshot(),
	}
	for name, m := range p.metrics {
		s.Metrics[name] = map[string]float64{}
		for _, statistic := range m.reported() {
			if value, known := m.statistic(statistic, p.elapsed); known {
				s.Metrics[name][statistic.name] = value
			}
		}
	}
	for _, threshold := range plan.Thresholds {
		s.Thresholds = append(s.Thresholds, threshold.judge(p.metrics, p.elapsed))
	}
	return s
}

// Print writes the summary for people.
func (s *Summary) Print(out io.Writer) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	fmt.Fprintf(w, "\n%s, %.1f s\n\n", s.Scenario, s.Seconds)
	for _, name := range slices.Sorted(maps.Keys(s.Metrics)) {
		fmt.Fprintf(w, "  %s\t%s\n", name, describe(s.Metrics[name]))
	}
	printCauses(w, "Refusals", s.Refusals)
	printCauses(w, "Errors", s.Errors)
	fmt.Fprintln(w, "\nThresholds")
	for _, v := range s.Thresholds {
		value := "no samples"
		if v.Value != nil {
			value = fmt.Sprintf("%.6g", *v.Value)
		}
		fmt.Fprintf(w, "  %s\t%s\t%s\t%s\n", mark(v.OK), v.Metric, v.Condition, value)
	}
	if a := s.Audit; a != nil {
		fmt.Fprintf(w, "\nAudit\n  %s  %d bookings acknowledged, %d checked: %d missing, %d oversold; %d cancelled afterwards\n",
			mark(a.OK()), a.Acknowledged, a.Checked, a.Missing, a.Oversold, a.Cancelled)
		for _, finding := range a.Findings {
			fmt.Fprintf(w, "    %s\n", finding)
		}
	}
	if len(s.Notes) > 0 {
		fmt.Fprintf(w, "\n%s\n", strings.Join(s.Notes, "\n"))
	}
}

func describe(m map[string]float64) string {
	if rate, counts := m["rate"]; counts {
		return fmt.Sprintf("%.0f (%.1f/s)", m["count"], rate)
	}
	if m["count"] == 0 {
		return "no samples"
	}
	return fmt.Sprintf("avg=%.2f med=%.2f p(90)=%.2f p(99)=%.2f p(99.9)=%.2f max=%.2f ms",
		m["avg"], m["med"], m["p(90)"], m["p(99)"], m["p(99.9)"], m["max"])
}

func printCauses(w io.Writer, title string, counts map[string]int) {
	if len(counts) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	for _, cause := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(w, "  %d\t%s\n", counts[cause], cause)
	}
}

func mark(ok bool) string {
	if ok {
		return "ok"
	}
	return "FAILED"
}
