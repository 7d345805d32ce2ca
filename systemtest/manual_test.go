package systemtest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fencedCode   = regexp.MustCompile("(?s)```.*?```")
	markdownLink = regexp.MustCompile(`(?:\]\(|src=")([^)":]+)[)"]`) // An address with a scheme is not ours.
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\d _-]`)
)

func prose(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedCode.ReplaceAllString(string(text), "")
}

func hasAnchor(text, anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(text, -1), func(found []string) bool {
		return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-") == anchor
	})
}

func TestTheManualHasNoDeadLinkAndTheREADMEListsEveryPage(t *testing.T) {
	top, _ := filepath.Glob("../*.md")
	topics, _ := filepath.Glob("../docs/*.md")
	if len(topics) == 0 {
		t.Fatal("found no manual")
	}
	readme := prose(t, "../README.md")
	for _, page := range topics {
		if !strings.Contains(readme, "](docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
	for _, page := range append(top, topics...) {
		for _, link := range markdownLink.FindAllStringSubmatch(prose(t, page), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !hasAnchor(prose(t, target), anchor) {
				t.Errorf("%s has a dead link to %s", page, link[1])
			}
		}
	}
}
