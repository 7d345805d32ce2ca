package systemtest

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/prereq"
)

const deploy = "../deploy/"

func (s *site) metric(n *devcluster.Node, name string) float64 {
	s.t.Helper()
	_, page := s.get(n.URL+"/metrics", s.Token)
	_, rest, _ := strings.Cut(page, "\n"+name+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(text, 64)
	s.check(err)
	return value
}

// promtool comes with Prometheus: Debian's package prometheus, or Homebrew's.
func promtool(t *testing.T, stdin string, args ...string) {
	t.Helper()
	prereq.Program(t, "promtool")
	cmd := exec.Command("promtool", args...)
	cmd.Stdin = strings.NewReader(stdin)
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("promtool %s: %v\n%s", args, err, said)
	}
}

func TestAlertsFireWhenTheyShould(t *testing.T) {
	t.Parallel()
	promtool(t, "", "check", "rules", deploy+"alerts.yml")
	promtool(t, "", "test", "rules", deploy+"alerts_test.yml")
}

func TestAlertsAndTheDashboardUseMetricsThatExist(t *testing.T) {
	s := open(t, devcluster.Config{Nodes: 1})
	if _, err := s.client.Reservation(t.Context(), "none"); err == nil {
		t.Error("there was no refusal to count")
	}
	_, page := s.get(s.Nodes[0].URL+"/metrics", s.Token)
	alerts, alertsErr := os.ReadFile(deploy + "alerts.yml")
	dashboard, err := os.ReadFile(deploy + "dashboard.json")
	s.check(errors.Join(alertsErr, err))
	for _, name := range regexp.MustCompile(`maitred_\w+`).FindAllString(string(alerts)+string(dashboard), -1) {
		if !regexp.MustCompile(`(?m)^` + name + `[ {]`).MatchString(page) {
			t.Errorf("no metric is called %s", name)
		}
	}

	// promtool parses the dashboard's queries if they are dressed as rules.
	var board struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	s.check(json.Unmarshal(dashboard, &board))
	rules := "groups:\n- name: dashboard\n  rules:\n"
	for _, panel := range board.Panels {
		for _, target := range panel.Targets {
			expr := strings.ReplaceAll(target.Expr, "$__rate_interval", "1m")
			rules += "  - {record: query" + strconv.Itoa(len(rules)) + ", expr: " + strconv.Quote(expr) + "}\n"
		}
	}
	file := filepath.Join(t.TempDir(), "rules.yml")
	s.check(os.WriteFile(file, []byte(rules), 0o600))
	promtool(t, "", "check", "rules", file)
	promtool(t, page, "check", "metrics")
}
