package cluster

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/maitred/maitred/internal/retime"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/zoneinfo"
)

// StartRetiming keeps the node's time zone rules current, and moves venues to them while the node leads.
func StartRetiming(
	svc *service.Service, open func() (*zoneinfo.Database, error), metrics prometheus.Registerer,
) (stop func()) {
	replanWaits := func(venueID string) error {
		call := service.Call{Service: svc, Deadline: time.Now().Add(service.MaxWait)}
		return call.AwaitWaits(venueID)
	}
	mover := &retime.Mover{Log: svc.Node, Cache: svc.Cache, ReplanWaits: replanWaits}
	return mover.Start(svc.Node, open, svc.Log, metrics)
}
