package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// result is the table, and the form of --json.
type result struct {
	Restaurants  int      `json:"restaurants"`
	Days         int      `json:"days"`
	Reservations int      `json:"reservations"`
	Cores        int      `json:"cores"`
	Versions     []string `json:"versions"`
	Rows         []row    `json:"rows"`
}

// row compares a ratio with its target. If there is no peer, it compares maitred's own figure.
type row struct {
	Work    string  `json:"work"`
	Unit    string  `json:"unit"`
	Maitred float64 `json:"maitred"`
	Peer    string  `json:"peer,omitzero"`
	Theirs  float64 `json:"theirs,omitzero"`
	Ratio   float64 `json:"ratio,omitzero"`
	Bound   bound   `json:"bound"`
	Target  float64 `json:"target"`
	Met     bool    `json:"met"`
	Note    string  `json:"note,omitzero"`
	// Repeats are maitred's rates and then the peer's, in the order that they were measured.
	Repeats [][]float64 `json:"repeats,omitzero"`
}

type bound string

const (
	atLeast bound = "at least"
	atMost  bound = "at most"
)

func alone(work, unit string, ours, most float64) row {
	return row{Work: work, Unit: unit, Maitred: ours, Bound: atMost, Target: most, Met: ours <= most}
}

// against leaves a target unmet if the peer did nothing, since that compares nothing.
func against(work, unit string, ours float64, peer string, theirs float64, b bound, times float64) row {
	r := row{Work: work, Unit: unit, Maitred: ours, Peer: peer, Theirs: theirs, Bound: b, Target: times}
	if theirs > 0 {
		r.Ratio = ours / theirs
		r.Met = b == atLeast && r.Ratio >= times || b == atMost && r.Ratio <= times
	}
	return r
}

// add keeps the rows of the same work together.
func (r *result) add(rows ...row) {
	for _, added := range rows {
		at := slices.IndexFunc(r.Rows, func(other row) bool { return other.Work == added.Work })
		if at < 0 {
			at = len(r.Rows)
		}
		r.Rows = slices.Insert(r.Rows, at, added)
	}
}

func (r *result) allMet() bool {
	return !slices.ContainsFunc(r.Rows, func(r row) bool { return !r.Met })
}

func (r *result) print(out io.Writer) {
	fmt.Fprintf(out, "\n%d restaurants over %d days with %d reservations, on %d cores\n%s\n\n",
		r.Restaurants, r.Days, r.Reservations, r.Cores, strings.Join(r.Versions, ", "))
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	fmt.Fprintln(w, "Work\tmaitred\tAgainst\tRatio\tTarget\t\t")
	for _, r := range r.Rows {
		peer, ratio, target, verdict := "", "", r.quantity(r.Target), "MISSED"
		if r.Peer != "" {
			peer, ratio, target = r.Peer+" "+r.quantity(r.Theirs), fmt.Sprintf("%.2fx", r.Ratio), fmt.Sprintf("%gx", r.Target)
		}
		if r.Met {
			verdict = "met"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s %s\t%s\t%s\n",
			r.Work, r.quantity(r.Maitred), peer, ratio, r.Bound, target, verdict, r.Note)
	}
}

func (r row) quantity(value float64) string {
	if r.Unit == "/s" || r.Unit == "" {
		return fmt.Sprintf("%.0f%s", value, r.Unit)
	}
	return fmt.Sprintf("%.3g %s", value, r.Unit)
}

func (r *result) save(path string) error {
	if path == "" {
		return nil
	}
	text, err := json.Marshal(r, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o644)
}
