package web_test

import (
	"testing"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster/standin"
	"github.com/maitred/maitred/internal/web/webtest"
)

func TestAnOperatorWatchesAnOutageThatADinerRidesOut(t *testing.T) {
	t.Parallel()
	s := sceneOn(t, webtest.Own(t))
	id, diner, tab := s.restaurant("Still Standing"), s.signedIn(newEmail()), s.Tab(t, webtest.Tablet)
	here := s.Follower(t)
	diner.URL, tab.URL = here.URL, here.URL
	diner.Open(s.holdPath(id, "19:00"))
	tab.SignInAs(s.token(wire.RoleOperator))
	tab.See("Every node is ready", "Free disk", "No running node has led one")
	tab.Tap("Verify now")
	tab.See("Passed")

	address := newEmail()
	s.Providers.Misbehave(func(standin.Request) standin.Mishap { return standin.Reject })
	s.book(id, "21:00", wire.Guest{Name: "Ben", Email: address})
	tab.See("confirmation by mail")
	tab.Shot("operate")
	s.Providers.Misbehave(nil)
	tab.Tap("Pause deliveries")
	tab.Tap("Resume deliveries")
	tab.See("Pause deliveries")
	tab.Tap("Retry")
	s.received(address, "is booked")

	others := s.Cluster.Others(here)
	others[0].Kill()
	tab.See("1 node is not ready", "Down")
	others[1].Kill()
	tab.See("knows of no leader")
	tab.Shot("operate-down")
	diner.Tap("Hold this table")
	diner.See("We could not finish that just now")
	diner.Shot("try-again")
	here.Kill()
	tab.See("No connection", "knows of no leader")

	s.must(s.Cluster.Start(t.Context()))
	tab.See("Every node is ready")
	tab.Lacks("No connection")
	diner.Tap("Try again")
	diner.See("We are holding your table")
	s.only(client.ReservationFilter{RestaurantID: id, Status: wire.StatusReserved}, wire.StatusReserved)
}
