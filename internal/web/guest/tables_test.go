package guest

import (
	"slices"
	"testing"

	"github.com/maitred/maitred/api/wire"
)

func TestTimesThatLookAlikeAreToldApart(t *testing.T) {
	var notes []string
	for _, shown := range choiceOf("luigis", 2, []wire.OpenTime{
		{Start: "2027-11-06T23:45:00-04:00"}, {Start: "2027-11-07T00:30:00-04:00"}, {Start: "2027-11-07T01:30:00-04:00"}, {Start: "2027-11-07T01:30:00-05:00"},
	}).Times {
		notes = append(notes, shown.Note)
	}
	if want := []string{"", "Sun 7 Nov", "UTC-04:00", "UTC-05:00"}; !slices.Equal(notes, want) {
		t.Errorf("got %q, want %q", notes, want)
	}
}
