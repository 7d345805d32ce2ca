package loadtest_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/clustertest"
	"github.com/maitred/maitred/internal/devcluster/generate"
	"github.com/maitred/maitred/loadtest"
)

// A request that has come to be invalid would count as an error, so this keeps the tenant at the limits and not past them.
func TestTheWorstTenantIsWithinTheLimits(t *testing.T) {
	cluster := clustertest.Start(t, devcluster.Config{})
	if err := (generate.Venues{Restaurants: 10}).Store(t.Context(), cluster.Client()); err != nil {
		t.Fatal(err)
	}
	plan, err := loadtest.BuiltIn("worst-tenant", loadtest.Shape{Duration: 2 * time.Second, Scale: 0.05, VUs: 2})
	if err != nil {
		t.Fatal(err)
	}
	target := loadtest.Target{URLs: cluster.URLs(), Token: cluster.Token, Waiting: 10, Keep: true, Progress: io.Discard}
	if _, err := loadtest.Run(t.Context(), plan, target); err == nil || !strings.Contains(err.Error(), "throwaway") {
		t.Fatalf("on a cluster that is not its own, it gave %v", err)
	}
	target.KillLeader = func(context.Context) error { return nil }
	s, err := loadtest.Run(t.Context(), plan, target)
	if err != nil {
		t.Fatal(err)
	}
	if s.Metrics["errors"]["count"] != 0 || !s.Audit.OK() {
		t.Errorf("got the errors %v, and the audit %v", s.Errors, s.Audit)
	}
	for _, scenario := range plan.Scenarios {
		if s.Metrics[scenario.Name+"_successes"]["count"] == 0 {
			t.Errorf("%s had no success: %v", scenario.Name, s.Metrics)
		}
	}
}
