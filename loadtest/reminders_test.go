package loadtest_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/clustertest"
	"github.com/maitred/maitred/internal/devcluster/generate"
	"github.com/maitred/maitred/internal/devcluster/standin"
)

const (
	reminders = 100_000
	// The cluster's clock starts this far behind, before dawn where it is noon, and then catches up at once.
	behind = 7 * time.Hour
)

// BenchmarkRemindersDuringTheBusyHour has every reminder fall due in the same instant. Run it with -benchtime 1x.
func BenchmarkRemindersDuringTheBusyHour(b *testing.B) {
	must := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	providers, err := standin.Start()
	must(err)
	defer providers.Close()
	clock := filepath.Join(b.TempDir(), "clock")
	must(os.WriteFile(clock, []byte((-behind).String()), 0o600))
	binary := clustertest.FaultsBinary(b)
	cluster := clustertest.Start(b, devcluster.Config{Binary: binary, Env: append(providers.Env("http://127.0.0.1"), "MAITRED_CLOCK_FILE="+clock)})
	admin := cluster.Client()
	defer admin.Close()
	must(generate.Venues{Restaurants: 50_000}.Store(b.Context(), admin))
	must(bookForTomorrow(b, admin))
	drained := func(count int) error {
		outbox, err := admin.Outbox(b.Context())
		if err == nil && (outbox.Channels[0].Waiting > 0 || len(providers.Messages()) < count) {
			time.Sleep(time.Second) // Asking is load too.
			err = fmt.Errorf("the outbox has %+v", outbox.Channels[0])
		}
		return err
	}
	must(devcluster.Until(b.Context(), "the confirmations", func() error { return drained(reminders) }))

	load := exec.CommandContext(b.Context(), binary, "loadtest", "--write", "--keep", "--duration", "50s", "--threshold", "booking_duration=p(99)<50")
	load.Env, load.Stdout = cluster.Env(), os.Stdout
	progress, err := load.StderrPipe()
	must(err)
	must(load.Start())
	must(awaitLoad(progress))
	began := time.Now()
	must(os.WriteFile(clock, []byte("0s"), 0o600))
	must(devcluster.Until(b.Context(), "the reminders", func() error { return drained(2 * reminders) }))
	b.ReportMetric(time.Since(began).Seconds(), "s-to-drain")
	must(load.Wait())
	if sent := len(providers.Messages()); sent != 2*reminders {
		b.Errorf("%d texts for %d confirmations and as many reminders", sent, reminders)
	}
}

// awaitLoad returns once the load has begun, and passes on its progress.
func awaitLoad(progress io.Reader) error {
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "Running") {
			go io.Copy(os.Stderr, progress)
			return nil
		}
	}
	return errors.New("the load test ended before it began")
}

func bookForTomorrow(b *testing.B, admin *client.Client) error {
	const tables = 1000
	// The sign of an Etc zone is the reverse of its offset's.
	zone := fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12)
	location, err := time.LoadLocation(zone)
	if err != nil {
		return err
	}
	start := time.Now().In(location).AddDate(0, 0, 1).Format(time.DateOnly) + "T19:00"
	var restaurants errgroup.Group
	for i := range reminders / tables {
		restaurants.Go(func() error {
			r, err := admin.CreateRestaurant(b.Context(), wire.Restaurant{
				Name: "Canteen", Lat: new(0.0), Lng: new(0.0), TimeZone: zone, Hours: "Mo-Su 17:00-23:00", Tables: []wire.TableSize{{Seats: 6, Count: tables}},
			})
			for table := 0; table < tables && err == nil; table++ {
				guest := wire.Guest{Name: "Ana", Phone: fmt.Sprint("+1202", 2_000_000+i*tables+table)}
				_, err = admin.Book(b.Context(), wire.Booking{RestaurantID: r.ID, Start: start, Party: 6, Guest: guest}, client.Undecoded())
			}
			return err
		})
	}
	return restaurants.Wait()
}
