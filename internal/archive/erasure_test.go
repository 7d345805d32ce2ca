package archive

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"testing"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/fsmtest"
	"github.com/maitred/maitred/internal/feed"
)

func TestErasingARetiredReservationMakesAnEventForItsVenueAndPartner(t *testing.T) {
	h, all := finished(t, 96)
	h.Must(h.keeper.Round(t.Context()))
	var r *booking.Reservation
	for _, record := range all {
		if record.Reservation.Request.Principal == partner {
			r = &record.Reservation
		}
	}
	if h.retired(r.Number)[0] == nil {
		t.Fatal("the reservation has not retired")
	}
	before := h.FeedSpan().Last
	erase := &fsm.Command{Erasure: &fsm.Erasure{Reservations: []int64{int64(r.Number)}}}
	h.Batch(erase, erase)
	// With other events around it, a filtered reader follows chains and does not scan the feed.
	h.Do(&fsm.Command{Basis: fsm.Basis{VenueID: "busy"}, PutVenue: new(fsm.PutVenue)})
	for range 50 {
		h.Do(&fsm.Command{Basis: h.Basis("busy"), PutVenue: new(fsm.PutVenue)})
	}
	// The event must outlast the trace.
	h.keeper.KeepGuestsDays = 14
	h.Must(h.keeper.Round(t.Context()))
	h.Restart()

	own, other := venueID(int(r.Venue-1)), venueID(int(r.Venue)%h.venues)
	for _, reader := range []struct {
		filter feed.Filter
		want   int
	}{
		{feed.Filter{}, 1}, {feed.Filter{Venues: []string{own}}, 1}, {feed.Filter{Maker: partner}, 1},
		{feed.Filter{Venues: []string{other}}, 0}, {feed.Filter{Maker: "another partner"}, 0},
	} {
		page, err := feed.New(h.Machine).Read(reader.filter, before, 500)
		h.Must(err)
		got := 0
		for _, item := range page.Items {
			if item.Type == "reservation.erased" && item.ReservationID == r.ID() && item.VenueID == own {
				got++
			}
		}
		if got != reader.want {
			t.Errorf("a reader of %+v got %d such events, want %d", reader.filter, got, reader.want)
		}
	}
	h.wait(2 * (fsm.FeedDays + 1))
	h.Audit()
}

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

// The first release made no such event, and readers have the numbers that it gave to the later ones.
func TestReplayingAnErasureOfFormat1MakesNoEvent(t *testing.T) {
	h, _ := finished(t, 48)
	h.Must(h.keeper.Round(t.Context()))
	entry := fsmtest.Entry(h.Clock, &fsm.Command{Erasure: &fsm.Erasure{Reservations: []int64{1}}})
	body := append([]byte{1}, entry[1:len(entry)-crc32.Size]...)
	before := h.FeedSpan().Last
	_, err := h.Apply(h.Applied()+1, binary.BigEndian.AppendUint32(body, crc32.ChecksumIEEE(body)))
	h.Must(err)
	if !h.retired(1)[0].Trace.Erased || h.FeedSpan().Last != before {
		t.Error("the reservation was not erased, or there is an event")
	}
}
