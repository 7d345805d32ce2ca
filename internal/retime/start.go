package retime

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/sleep"
	"github.com/maitred/maitred/internal/zoneinfo"
)

const (
	// Every rereadEvery a node reads its rules again, so an update of the host's needs no restart.
	rereadEvery = time.Minute
	checkEvery  = 250 * time.Millisecond
	retryAfter  = time.Second
)

// Node tells the Mover when it may work. It is a raftnode.Node.
type Node interface {
	IsLeader() bool
	Serving() error
	ZoneRulesAgree(version string) bool
}

// Start keeps the node's own rules current, and runs a round whenever it leads and something may have changed.
func (m *Mover) Start(
	node Node, open func() (*zoneinfo.Database, error), log *slog.Logger, registry prometheus.Registerer,
) (stop func()) {
	registry.MustRegister(versionMetric{&m.Cache.Zones})
	promauto.With(registry).NewGaugeFunc(
		prometheus.GaugeOpts{
			Name: "maitred_zone_rules_year", Help: "The year in which this node's time zone rules were released.",
		},
		func() float64 { return float64(m.Cache.Zones.Database().Release.Year()) })
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		m.run(ctx, node, open, log)
	}()
	return func() {
		cancel()
		<-stopped
	}
}

func (m *Mover) run(ctx context.Context, node Node, open func() (*zoneinfo.Database, error), log *slog.Logger) {
	// A round is due when these change, and after each reading of the rules. Even if they are the same, the last
	// round may have missed a venue that was being created by the rules before.
	type circumstances struct{ leads, agreed bool }
	var settled circumstances
	for readAt := time.Now(); sleep.For(ctx, checkEvery); {
		if time.Since(readAt) >= rereadEvery {
			m.reread(open, log)
			readAt, settled = time.Now(), circumstances{}
		}
		db := m.Cache.Zones.Database()
		current := circumstances{node.IsLeader() && node.Serving() == nil, node.ZoneRulesAgree(db.Version)}
		if !current.leads || current == settled {
			settled = current
			continue
		}
		moved, err := m.Round(ctx, current.agreed)
		if moved > 0 {
			log.Info("moved venues to new time zone rules", "venues", moved, "version", db.Version)
		}
		if err == nil {
			settled = current
		} else if ctx.Err() == nil {
			log.Warn("moving venues to new time zone rules stopped, and will be tried again", "cause", err)
			sleep.For(ctx, retryAfter)
		}
	}
}

func (m *Mover) reread(open func() (*zoneinfo.Database, error), log *slog.Logger) {
	db, err := open()
	if err != nil {
		log.Warn("the time zone rules could not be read again, so the former ones stay in use", "cause", err)
		return
	}
	// Other rules make every zone in use be worked out and compressed again.
	if !db.Same(m.Cache.Zones.Database()) {
		m.Cache.Zones.Use(db)
	}
}

// versionMetric has the version as a label, which changes while the node runs.
type versionMetric struct{ zones *rules.Zones }

func (v versionMetric) Describe(to chan<- *prometheus.Desc) { prometheus.DescribeByCollect(v, to) }

func (v versionMetric) Collect(to chan<- prometheus.Metric) {
	desc := prometheus.NewDesc("maitred_zone_rules_info", "The version of this node's time zone rules.", []string{"version"}, nil)
	to <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, 1, v.zones.Database().Version)
}
