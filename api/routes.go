package api

import (
	"slices"
)

// route is one operation in openapi.yaml.
type route struct {
	method, path string
	kind         kind
	// query names the parameters that the route takes, beside those of every read.
	query  []string
	handle func(*request) error
}

// kind says what must happen before a route's handler runs.
type kind int

const (
	// A write needs a token, and runs on the leader.
	write kind = iota
	// A publicWrite needs none, and runs on the leader.
	publicWrite
	// A read needs a token, and is linearizable by default.
	read
	// A publicRead needs none, and comes from this node's copy by default.
	publicRead
	// A local route needs a token, and answers without a quorum.
	local
	// A probe needs nothing.
	probe
)

func (s *Server) routes() []route {
	return slices.Concat(s.searchRoutes(), s.restaurantRoutes(), s.hotelRoutes(), s.reportRoutes(), s.importRoutes(), s.reservationRoutes(), s.accessRoutes(), s.guestRoutes(), s.photoRoutes(), s.outboxRoutes(), s.eventRoutes(), s.clusterRoutes(), s.probeRoutes())
}
