package reservations

import (
	"strings"
	"testing"
	"unicode"
)

func FuzzOnlyABareXCancels(f *testing.F) {
	for _, text := range []string{"x 0042", " X. ", "X marks the spot", "Max 4", "x-1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		said := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToUpper(r)
			}
			return -1
		}, text)
		if word, code := readReply(text); word == "X" && said != word+code {
			t.Fatalf("%q is read as X %s", text, code)
		}
	})
}
