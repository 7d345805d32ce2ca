package web_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster/generate"
	"github.com/maitred/maitred/internal/web/webtest"
)

// BenchmarkPages times each page from a follower over loopback, among 50,000 venues and on an evening of 500 bookings.
func BenchmarkPages(b *testing.B) {
	s := sceneOn(b, webtest.Own(b))
	s.must(generate.Venues{Restaurants: 45_000, Hotels: 5_000}.Store(b.Context(), s.Admin))
	restaurant := s.restaurant("The Great Hall", func(r *wire.Restaurant) { r.Tables[0].Count = 200 })
	for i := range 500 {
		s.book(restaurant, []string{"17:00", "18:30", "20:00", "21:30"}[i%4], wire.Guest{Name: "Ben"})
	}
	node, hotel, cookie := s.Follower(b).URL, s.hotel("Quayside", "Twin", false), s.session()
	dates := "from=" + s.date(0) + "&to=" + s.date(3)
	stayForm, waitlist := "/hotels/"+hotel+"/book?room=double&"+dates, "/restaurants/"+restaurant+"/waitlist"
	made := func(path string, form url.Values) string {
		form.Set("key", "k")
		return s.send(node+path, cookie, form).header.Get("Location")
	}
	table := made(s.holdPath(restaurant, "17:00"), url.Values{})
	made(table+"/keep", url.Values{"name": {"Ana"}})
	stay := made("/hotels/"+hotel+"/book?room=double&from="+s.date(9), url.Values{"name": {"Ana"}, "total": {"20000"}, "currency": {"NZD"}})
	link, err := s.Admin.Link(b.Context(), strings.TrimPrefix(table, "/bookings/"), client.Strong())
	s.must(err)
	cookie += "; maitred-staff=" + s.token(wire.RoleOperator)
	for _, page := range [][2]string{
		{"home", "/"}, {"tables near me", "/?lat=51.507&lng=-0.128&date=" + s.date(0)}, {"tables by place", "/?q=london&date=" + s.date(0)},
		{"restaurant", "/restaurants/" + restaurant + "?date=" + s.date(0)}, {"hold", s.holdPath(restaurant, "19:00")}, {"waitlist", waitlist},
		{"rooms near me", "/hotels?lat=48.857&lng=2.352&" + dates}, {"rooms by place", "/hotels?q=paris&sort=price&" + dates},
		{"hotel", "/hotels/" + hotel + "?" + dates}, {"stay", stayForm}, {"sign-in", "/sign-in"}, {"code", "/sign-in/code"}, {"my bookings", "/bookings"},
		{"booking", table}, {"link", "/b/" + link.Token}, {"change table", table + "/change"}, {"change stay", stay + "/change?from=" + s.date(8)},
		{"details", table + "/details"}, {"cancel", table + "/cancel"}, {"operate", "/operate"},
		{"reference", "/reference"}, {"reference topic", "/reference/reservations"}, {"reference schemas", "/reference/schemas"},
	} {
		b.Run(page[0], func(b *testing.B) {
			var took []time.Duration
			for b.Loop() {
				began := time.Now()
				if got := s.send(node+page[1], cookie, nil); got.status != http.StatusOK || strings.Contains(got.body, " found</h2>") {
					b.Fatalf("%+v", got)
				}
				took = append(took, time.Since(began))
			}
			b.ReportMetric(slices.Max(took).Seconds()*1000, "slowest-ms")
		})
	}
}
