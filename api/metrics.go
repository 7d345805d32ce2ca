package api

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/maitred/maitred/internal/feed"
)

// metrics have only labels from fixed sets: never an ID or a path as it was sent.
type metrics struct {
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	refusals *prometheus.CounterVec
}

func newMetrics(registry *prometheus.Registry, events *feed.Feed) *metrics {
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "maitred_event_streams", Help: "Streams of events that are open."},
		func() float64 { return float64(events.Streams()) })
	return &metrics{
		requests: with.NewCounterVec(prometheus.CounterOpts{
			Name: "maitred_http_requests_total", Help: "Requests answered, by route and class of status.",
		}, []string{"route", "status"}),
		seconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "maitred_http_request_seconds", Help: "Time taken to answer, by route.",
			Buckets: []float64{0.0001, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 1, 5},
		}, []string{"route"}),
		refusals: with.NewCounterVec(prometheus.CounterOpts{
			Name: "maitred_refusals_total", Help: "Requests refused by this node, by code.",
		}, []string{"code"}),
	}
}

// observer looks a route's series up once, and not for each request.
func (m *metrics) observer(route string) func(status int, took time.Duration) {
	seconds := m.seconds.WithLabelValues(route)
	var requests [6]prometheus.Counter
	for _, class := range []int{2, 4, 5} {
		requests[class] = m.requests.WithLabelValues(route, strconv.Itoa(class)+"xx")
	}
	requests[3] = requests[2] // A redirect is how a form succeeds.
	return func(status int, took time.Duration) {
		requests[status/100].Inc()
		seconds.Observe(took.Seconds())
	}
}
