package archive

import (
	"bytes"
	"os"
	"testing"
)

func TestGuestsForgottenByRetentionAreScrubbedToo(t *testing.T) {
	h, _ := finished(t, 96)
	h.Must(h.keeper.Round(t.Context()))
	if h.LastErasure() != 0 {
		t.Error("retiring alone calls for a scrub")
	}
	h.Must(h.Flush())
	h.keeper.KeepGuestsDays = 14
	h.Must(h.keeper.Round(t.Context()))
	guestsInFile := func() int {
		h.Must(h.Flush())
		data, err := os.ReadFile(h.Path)
		h.Must(err)
		return bytes.Count(data, []byte("@example.com"))
	}
	if h.LastErasure() == 0 || guestsInFile() == 0 {
		t.Fatal("no scrub is called for, or there is nothing to scrub")
	}
	_, err := h.Scrub(t.Context(), func() {})
	h.Must(err)
	if left := guestsInFile(); left > 0 {
		t.Errorf("%d addresses are still in the file", left)
	}
}
