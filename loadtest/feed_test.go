package loadtest_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/clustertest"
)

const (
	liveReaders = 2000
	feedSeconds = 10
	// slowestP99 is the target, past which the benchmark fails.
	slowestP99 = 200 * time.Millisecond
)

// BenchmarkLiveReaders times each event from when its booking was due to be sent
// until a reader on a follower has decoded it. Run it with -benchtime 1x.
func BenchmarkLiveReaders(b *testing.B) {
	b.Run("a-venue-each", func(b *testing.B) { newAudience(b, 500, false).measure() })
	b.Run("every-event-each", func(b *testing.B) { newAudience(b, 50, true).measure() })
}

// audience is the readers of one follower, and bookings at a steady rate for them to hear of.
type audience struct {
	*testing.B
	cluster    *devcluster.Cluster
	follower   *devcluster.Node
	rate       int
	everything bool

	began atomic.Pointer[time.Time]
	heard atomic.Int64
}

func newAudience(b *testing.B, bookingsPerSecond int, everything bool) *audience {
	a := &audience{B: b, cluster: clustertest.Start(b, devcluster.Config{}), rate: bookingsPerSecond, everything: everything}
	leader, err := a.cluster.Leader(b.Context())
	a.must(err)
	a.follower = a.cluster.Others(leader)[0]
	return a
}

func (a *audience) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func canteen(number int) string { return "canteen" + strconv.Itoa(number%liveReaders) }

func (a *audience) due(booking int) time.Time {
	return a.began.Load().Add(time.Duration(booking) * time.Second / time.Duration(a.rate))
}

func (a *audience) measure() {
	admin := a.cluster.Client()
	defer admin.Close()
	tokens := a.openCanteens(admin)
	ctx, stop := context.WithCancel(a.Context())
	var readers sync.WaitGroup
	defer readers.Wait()
	defer stop()
	delays := make([][]time.Duration, liveReaders)
	for i, token := range tokens {
		readers.Go(func() { delays[i] = a.read(ctx, token) })
	}
	a.must(devcluster.Until(ctx, "the readers to connect", a.connected))
	want := int64(a.rate * feedSeconds)
	if a.everything {
		want *= liveReaders
	}
	a.must(a.book(admin))
	a.must(devcluster.Until(ctx, "every event to arrive", func() error {
		if heard := a.heard.Load(); heard != want {
			return fmt.Errorf("the readers have heard %d, and not %d", heard, want)
		}
		return nil
	}))
	stop()
	readers.Wait()
	all := slices.Sorted(slices.Values(slices.Concat(delays...)))
	for unit, rank := range map[string]int{"p50-ms": len(all) / 2, "p99-ms": len(all) * 99 / 100, "max-ms": len(all) - 1} {
		a.ReportMetric(all[rank].Seconds()*1000, unit)
	}
	a.ReportMetric(float64(len(all)), "deliveries")
	a.ReportMetric(0, "ns/op")
	if p99 := all[len(all)*99/100]; p99 > slowestP99 {
		a.Errorf("p99 is %v, and the target is %v", p99, slowestP99)
	}
}

// openCanteens returns a token for each reader.
func (a *audience) openCanteens(admin *client.Client) []string {
	tokens := make([]string, liveReaders)
	var group errgroup.Group
	group.SetLimit(64)
	for i := range tokens {
		group.Go(func() error {
			_, err := admin.CreateRestaurant(a.Context(), wire.Restaurant{
				ID: canteen(i), Name: "Canteen", Lat: new(0.0), Lng: new(0.0), TimeZone: "UTC", Hours: "Mo-Su 17:00-23:00",
				Tables: []wire.TableSize{{Seats: 4, Count: 100}},
			})
			if err != nil {
				return err
			}
			grant := wire.Grant{Role: wire.RoleHost, Venues: []string{canteen(i)}}
			if a.everything {
				grant = wire.Grant{Role: wire.RoleAdmin}
			}
			token, err := admin.IssueToken(a.Context(), grant)
			tokens[i] = token.Token
			return err
		})
	}
	a.must(group.Wait())
	return tokens
}

func (a *audience) read(ctx context.Context, token string) (delays []time.Duration) {
	reader, _ := client.New([]string{a.follower.URL}, token) // The address has already made a client.
	for event, err := range reader.Follow(ctx, client.EventQuery{}) {
		if err != nil {
			if ctx.Err() == nil {
				a.Error(err)
			}
			break
		}
		booking, _ := strconv.Atoi(event.ReservationID)
		delays = append(delays, time.Since(a.due(booking)))
		a.heard.Add(1)
	}
	return delays
}

func (a *audience) connected() error {
	request, err := http.NewRequestWithContext(a.Context(), http.MethodGet, a.follower.URL+"/metrics", nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+a.cluster.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if want := fmt.Sprintf("\nmaitred_event_streams %d\n", liveReaders); err == nil && !strings.Contains(string(page), want) {
		err = fmt.Errorf("the metrics lack %q", want)
	}
	return err
}

func (a *audience) book(admin *client.Client) error {
	start := time.Now().UTC().AddDate(0, 0, 2).Format(time.DateOnly) + "T19:00"
	a.began.Store(new(time.Now()))
	var bookings errgroup.Group
	for i := range a.rate * feedSeconds {
		time.Sleep(time.Until(a.due(i)))
		bookings.Go(func() error {
			booking := wire.Booking{RestaurantID: canteen(i), Start: start, Party: 4, Guest: wire.Guest{Name: "Ana"}}
			_, err := admin.BookWithID(a.Context(), strconv.Itoa(i), booking, client.Undecoded())
			return err
		})
	}
	return bookings.Wait()
}
