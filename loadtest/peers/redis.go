package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"net"
	"os/exec"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/redis/rueidis"
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/loadtest/demand"
)

// redis is a search cache behind a front end. It has one geographic set, and an
// entry for each restaurant's day. Nothing keeps it current, or on disk.
type redis struct {
	*lab
	servers
	front string
}

func dialRedis(address string) (rueidis.Client, error) {
	// One connection that carries everything makes the largest batches.
	return rueidis.NewClient(rueidis.ClientOption{
		InitAddress: []string{address}, ForceSingleClient: true, DisableCache: true,
		AlwaysPipelining: true, PipelineMultiplex: -1,
	})
}

func (r *redis) start(ctx context.Context) error {
	r.log("Loading Redis")
	free, err := devcluster.FreeAddresses(1)
	if err := errors.Join(err, r.fill()); err != nil {
		return err
	}
	host, port, _ := net.SplitHostPort(free[0])
	s, err := r.lab.start("redis", exec.CommandContext(ctx, "redis-server", "--bind", host, "--port",
		port, "--dir", r.scratch, "--save", ""))
	if err != nil {
		return err
	}
	r.servers = append(r.servers, s)
	var c rueidis.Client
	if err := s.await(ctx, func() (err error) { c, err = dialRedis(free[0]); return err }); err != nil {
		return err
	}
	defer c.Close()
	if err := r.load(ctx, c); err != nil {
		return err
	}
	s, r.front, err = r.startFront(ctx, "--redis", free[0])
	if s != nil {
		r.servers = append(r.servers, s)
	}
	return err
}

func (r *redis) stop() { r.servers.stop(syscall.SIGKILL) }

func (r *redis) load(ctx context.Context, c rueidis.Client) error {
	var batch rueidis.Commands
	for at, v := range r.venues {
		name, err := json.Marshal(v.Name)
		if err != nil {
			return err
		}
		days := c.B().Mset().KeyValue()
		for day, date := range r.dates {
			days = days.KeyValue(v.ID+date, string(append(r.entry(at, day), name...)))
		}
		batch = append(batch, days.Build(),
			c.B().Geoadd().Key("places").LongitudeLatitudeMember().LongitudeLatitudeMember(*v.Lng, *v.Lat, v.ID).Build())
		if len(batch) >= 512 || at == len(r.venues)-1 {
			for _, reply := range c.DoMulti(ctx, batch...) {
				err = errors.Join(err, reply.Error())
			}
			batch = batch[:0]
			if err != nil {
				return err
			}
		}
	}
	return nil
}

const offsetBytes = len("+01:00")

// entry is the first start, the number of slots from it to the last, the zone's
// offset, and the tables left in those slots for each size. The name follows it.
func (b *book) entry(venue, day int) []byte {
	v := &b.venues[venue]
	end := bits.Len64(v.bookable[day])
	first := min(bits.TrailingZeros64(v.bookable[day]), end)
	entry := v.opening[day].AppendFormat([]byte{byte(first), byte(end - first)}, "-07:00")
	for size := range sizes {
		left := b.left(venue, day, size)
		entry = append(entry, left[first:end]...)
	}
	return entry
}

func (r *redis) search(_ context.Context, s demand.Search, _ *venue) (offers, error) {
	_, body, err := fasthttp.GetTimeout(nil, string(s.AppendPath([]byte("http://"+r.front), r.dates)), 10*time.Second)
	var answer wire.RestaurantResults
	if err == nil {
		err = json.Unmarshal(body, &answer)
	}
	return offersOf(answer.Results), err
}

// redisFront answers in maitred's form. It checks neither token nor parameters,
// and looks at the nearest 50 only, where maitred goes on until 50 have a table.
type redisFront struct {
	redis rueidis.Client
	// radii remembers the metres that were enough near a place, because GEOSEARCH scans its whole radius.
	radii [1 << 18]atomic.Int32
}

// frontSearch is one search under way.
type frontSearch struct {
	date       string
	size, slot int
	out        []byte
}

func (f *redisFront) serve(request *fasthttp.RequestCtx) {
	if err := f.search(request); err != nil {
		request.Error(err.Error(), fasthttp.StatusInternalServerError)
	}
}

func (f *redisFront) search(request *fasthttp.RequestCtx) error {
	query := request.QueryArgs()
	text := string(query.Peek("at"))
	at, atErr := time.Parse("2006-01-02T15:04", text)
	lat, latErr := strconv.ParseFloat(string(query.Peek("lat")), 64)
	lng, lngErr := strconv.ParseFloat(string(query.Peek("lng")), 64)
	if err := errors.Join(atErr, latErr, lngErr); err != nil {
		return err
	}
	s := frontSearch{
		date: text[:len(time.DateOnly)], size: sizeFor(query.GetUintOrZero("party")),
		slot: at.Hour()*4 + at.Minute()/15 - firstQuarter,
	}
	places, err := f.nearest(lat, lng)
	keys := make([]string, len(places))
	for i, place := range places {
		keys[i] = place.Name + s.date
	}
	var entries []string
	if len(keys) > 0 {
		entries, err = f.redis.Do(context.Background(), f.redis.B().Mget().Key(keys...).Build()).AsStrSlice()
	}
	s.out = append(request.Response.SwapBody(nil)[:0], `{"results":[`...)
	for i, entry := range entries {
		if entry == "" {
			return fmt.Errorf("there is no entry %s", keys[i])
		}
		s.offer(places[i], entry)
	}
	request.SetContentType("application/json")
	request.Response.SwapBody(append(s.out, "]}"...))
	return err
}

func (f *redisFront) nearest(lat, lng float64) ([]rueidis.GeoLocation, error) {
	known := &f.radii[uint(int(lat*40)*40_009+int(lng*40))%uint(len(f.radii))]
	for radius := cmp.Or(known.Load(), 2000); ; radius = min(radius*13/10, radiusM) {
		search := f.redis.B().Geosearch().Key("places").Fromlonlat(lng,
			lat).Byradius(float64(radius)).M().Asc().Count(wanted).Withdist()
		places, err := f.redis.Do(context.Background(), search.Build()).AsGeosearch()
		if len(places) == wanted {
			radius = min(int32(1.1*places[wanted-1].Dist)+10, radiusM)
		}
		if err != nil || len(places) == wanted || radius == radiusM {
			known.Store(radius)
			return places, err
		}
	}
}

// offer appends a result, unless the place has no time to offer.
func (s *frontSearch) offer(place rueidis.GeoLocation, entry string) {
	first, count, offset, rest := int(entry[0]), int(entry[1]), entry[2:2+offsetBytes], entry[2+offsetBytes:]
	out := s.out
	if out[len(out)-1] != '[' {
		out = append(out, ',')
	}
	out = append(append(append(append(out, `{"id":"`...), place.Name...), `","name":`...), rest[sizes*count:]...)
	out = append(strconv.AppendInt(append(out, `,"distance_m":`...), int64(place.Dist), 10), `,"times":[`...)
	for slot := max(first, s.slot-window); slot <= s.slot+window && slot < first+count; slot++ {
		if left := rest[s.size*count+slot-first]; left > 0 {
			out = demand.Search{Quarter: firstQuarter + slot}.AppendAt(append(out, `{"start":"`...), []string{s.date})
			out = append(append(append(out, ":00"...), offset...), `","left":`...)
			out = append(strconv.AppendInt(out, int64(left), 10), "},"...)
		}
	}
	if out[len(out)-1] == ',' {
		s.out = append(out[:len(out)-1], "]}"...)
	}
}
