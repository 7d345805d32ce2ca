package staff_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/web/webtest"
)

func TestMain(m *testing.M) { webtest.Main(m) }

// house is a venue of one test's own, in a zone where it is now between 18:00 and 19:00.
type house struct {
	*webtest.Site
	t        testing.TB
	id, path string
	zone     *time.Location
}

func newHouse(t testing.TB, site *webtest.Site) *house {
	id := fmt.Sprint("venue-", webtest.Serial())
	east := (18-time.Now().UTC().Hour()+35)%24 - 11
	zone, err := time.LoadLocation(fmt.Sprintf("Etc/GMT%+d", -east))
	return &house{site, t, id, "/staff/venues/" + id, ok(zone, err)(t)}
}

// ok fails a test on an error, and else gives it the value.
func ok[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		must(t, err)
		return value
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func restaurant(t testing.TB, site *webtest.Site, doc wire.Restaurant) *house {
	h := newHouse(t, site)
	doc.ID, doc.Name, doc.Lat, doc.Lng, doc.TimeZone, doc.Hours = h.id, webtest.Hostile, new(40.0), new(3.0), h.zone.String(), "Mo-Su 16:00-24:00"
	ok(site.Admin.CreateRestaurant(t.Context(), doc))(t)
	return h
}

func hotel(t testing.TB, site *webtest.Site, rooms int) *house {
	h := newHouse(t, site)
	ok(site.Admin.CreateHotel(t.Context(), wire.Hotel{ID: h.id, Name: webtest.Hostile, Lat: new(40.0), Lng: new(3.0), TimeZone: h.zone.String(), Currency: "EUR"}))(t)
	ok(site.Admin.CreateRoom(t.Context(), h.id, wire.Room{ID: "double", Name: webtest.Hostile, Sleeps: 2, Quantity: &rooms, PriceMin: new(int64(8000)), PriceMax: new(int64(16000))}))(t)
	return h
}

func (h *house) token(role string) string {
	return ok(h.Admin.IssueToken(h.t.Context(), wire.Grant{Role: role, Venues: []string{h.id}, Name: webtest.Hostile}))(h.t).Token
}

func (h *house) signIn(role string, options ...webtest.Option) *webtest.Tab {
	tab := h.Tab(h.t, options...)
	tab.SignInAs(h.token(role))
	return tab
}

func (h *house) date(days int) string {
	return time.Now().In(h.zone).AddDate(0, 0, days).Format(time.DateOnly)
}

// table books for a time today, even one that has passed.
func (h *house) table(name, clock string, party int) wire.Reservation {
	h.t.Helper()
	return ok(h.Admin.Book(h.t.Context(), wire.Booking{
		RestaurantID: h.id, Start: h.date(0) + "T" + clock, Party: party, Guest: wire.Guest{Name: name}, Source: wire.SourcePhone, Override: clock < "19:00",
	}))(h.t)
}

func (h *house) stay(name string, from, to int) wire.Reservation {
	h.t.Helper()
	return ok(h.Admin.Book(h.t.Context(), wire.Booking{HotelID: h.id, RoomID: "double", StartDate: h.date(from), EndDate: h.date(to), Guest: wire.Guest{Name: name}}))(h.t)
}

func (h *house) now(r wire.Reservation) wire.Reservation {
	return ok(h.Admin.Reservation(h.t.Context(), r.ID))(h.t)
}

func (h *house) sheet() wire.Sheet { return ok(h.Admin.Sheet(h.t.Context(), h.id, ""))(h.t) }

// tap waits until the stand takes taps again.
func tap(tab *webtest.Tab, words string) {
	tab.Until(`!document.querySelector("#stand[aria-busy]")`)
	tab.Tap(words)
}

// fetch asks for a page as a browser with a token would, or posts a form to it. It follows no redirect.
func fetch(t testing.TB, address, token string, form url.Values) (status int, body string) {
	t.Helper()
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request := ok(http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(form.Encode())))(t)
	request.Header = http.Header{"Cookie": {"maitred-staff=" + token}, "Sec-Fetch-Site": {"same-origin"}, "Content-Type": {"application/x-www-form-urlencoded"}}
	response := ok(http.DefaultTransport.RoundTrip(request))(t)
	defer response.Body.Close()
	return response.StatusCode, string(ok(io.ReadAll(response.Body))(t))
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
