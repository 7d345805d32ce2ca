package main

import (
	"bufio"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/clustertest"
	"github.com/maitred/maitred/loadtest"
)

// startDev returns the running command and all that it printed on starting.
func startDev(t *testing.T, args ...string) (*exec.Cmd, string) {
	t.Helper()
	dev := exec.CommandContext(t.Context(), clustertest.Binary(t), append([]string{"dev", "--port", "0"}, args...)...)
	dev.Env, dev.Stderr = append(os.Environ(), "TMPDIR="+t.TempDir()), t.Output()
	out, err := dev.StdoutPipe()
	if err := errors.Join(err, dev.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = dev.Wait() })
	var printed string
	for lines := bufio.NewScanner(out); lines.Scan(); {
		printed += lines.Text() + "\n"
		if strings.Contains(lines.Text(), "Ctrl-C") {
			return dev, printed
		}
	}
	t.Fatalf("dev ended after printing:\n%s", printed)
	return nil, ""
}

// pasteExamples runs each curl command in a shell, and returns the answers.
func pasteExamples(t *testing.T, printed string) (answers []string) {
	t.Helper()
	for _, command := range regexp.MustCompile(`(?s)  curl .*?\n\n`).FindAllString(printed, -1) {
		answer, err := exec.Command("sh", "-c", strings.TrimSpace(command)+" --fail --noproxy '*'").Output()
		if err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		answers = append(answers, string(answer))
	}
	return answers
}

func awaitNodesGone(t *testing.T, printed string) {
	t.Helper()
	for _, match := range regexp.MustCompile(`n\d  http://(\S+)`).FindAllStringSubmatch(printed, -1) {
		if err := devcluster.Until(t.Context(), "the node to exit", func() error {
			conn, err := net.Dial("tcp", match[1])
			if err != nil {
				return nil
			}
			return errors.Join(errors.New("it still listens"), conn.Close())
		}); err != nil {
			t.Error(err)
		}
	}
}

func TestDevExamplesWorkAndItsDirKeepsData(t *testing.T) {
	dir := t.TempDir()
	dev, printed := startDev(t, "--dir", dir, "--restaurants", "100", "--hotels", "20")
	answers := pasteExamples(t, printed)
	var booked wire.Reservation
	if err := json.Unmarshal([]byte(answers[1]), &booked); err != nil || booked.Status != wire.StatusBooked ||
		!strings.Contains(answers[0], booked.RestaurantID) {
		t.Fatalf("got %q", answers)
	}
	if len(answers) != 4 || !strings.Contains(answers[2], `"rooms"`) || !strings.Contains(answers[3], `"booked"`) {
		t.Fatalf("for a stay, got %q", answers[2:])
	}
	if err := errors.Join(dev.Process.Signal(os.Interrupt), dev.Wait()); err != nil {
		t.Fatal(err)
	}

	_, printed = startDev(t, "--dir", dir, "--restaurants", "100", "--hotels", "20")
	exports := strings.Join(regexp.MustCompile(`export .*`).FindAllString(printed, -1), "\n")
	found, err := exec.Command("sh", "-c", exports+`
		curl --noproxy '*' -H "Authorization: Bearer $MAITRED_TOKEN" ${MAITRED_URL##*,}/v1/reservations/`+booked.ID).Output()
	if err != nil || !strings.Contains(string(found), `"booked"`) {
		t.Errorf("after a restart: %s, %v", found, err)
	}
}

func TestEmptyDevAndNoNodeOutlivesIt(t *testing.T) {
	dev, printed := startDev(t, "--empty")
	if strings.Contains(printed, "/venues/demo") {
		t.Errorf("it links to a venue that is not there:\n%s", printed)
	}
	if answers := pasteExamples(t, printed); len(answers) != 3 || !strings.Contains(answers[2], `"booked"`) {
		t.Errorf("got %q", answers)
	}
	if err := dev.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	awaitNodesGone(t, printed)
}

func TestLoadtestExitsWith99WhenAThresholdFails(t *testing.T) {
	export := filepath.Join(t.TempDir(), "summary.json")
	cmd := exec.Command(clustertest.Binary(t), "loadtest", "booking", "--restaurants", "20", "--duration", "200ms", "--vus", "2",
		"--threshold", "booking_successes=count==0", "--summary-export", export)
	cmd.Env = []string{"TMPDIR=" + t.TempDir()}
	output, _ := cmd.CombinedOutput()
	text, err := os.ReadFile(export)
	var summary loadtest.Summary
	if err := errors.Join(err, json.Unmarshal(text, &summary)); err != nil || cmd.ProcessState.ExitCode() != 99 || !summary.Audit.OK() {
		t.Fatalf("%v, %v:\n%s", err, cmd.ProcessState, output)
	}
}

func TestLoadtestBooksOnAGivenClusterOnlyWithWrite(t *testing.T) {
	for _, command := range []loadtestCommand{{Scenario: "busy-hour"}, {Scenario: "search", Bookings: 1}} {
		command.Remote.URL = []string{"not an address"}
		if err := command.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "--write") {
			t.Errorf("%+v: got %v", command, err)
		}
	}
}
