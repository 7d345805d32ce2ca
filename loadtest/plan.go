// Package loadtest drives a cluster through its public API and judges what
// it measured.
//
// A Plan runs scenarios side by side. Each pairs an Executor, which says when
// requests are due, with a workload, which says what they are. Latency counts
// from when a request was due, so a stalled server cannot hide behind requests
// that were never sent. A run that books ends with an audit of the book.
package loadtest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Plan is a whole load test.
type Plan struct {
	Name       string
	Scenarios  []Scenario
	Thresholds []Threshold
	// KillLeaderAt, unless zero, is when the leader is killed.
	KillLeaderAt time.Duration
	// FindHighestRate judges the thresholds on each second alone, and stops once they keep failing.
	FindHighestRate bool
}

// Scenario runs one workload. Its metrics are named after it, as in search_duration.
type Scenario struct {
	Name     string
	Workload Workload
	Executor Executor
	// StartTime delays it.
	StartTime time.Duration
	To        Route
}

// Workload is what one iteration of a scenario does.
type Workload struct {
	// books says that it makes reservations, and hotels that it needs hotels in place of restaurants.
	books, hotels bool
	// prepare learns what it needs of the cluster, and returns a maker of each user's task.
	prepare func(context.Context, *Site) (func() task, error)
}

// WorkloadNamed returns a built-in workload.
func WorkloadNamed(name string) (Workload, error) {
	workloads := map[string]Workload{
		"search": restaurantSearch(), "name-search": restaurantSearchByName(),
		"booking": tableBooking(), "stampede": stampede(), "cancel": cancellation(), "change": change(), "walk-in": walkIn(),
		"hotel-search": hotelSearchByPlace(), "hotel-name-search": hotelSearchByName(), "stay": stayBooking(),
	}
	workload, ok := workloads[name]
	if !ok {
		return workload, fmt.Errorf("no workload is called %q: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(workloads)), ", "))
	}
	return workload, nil
}

// Check refuses, before any load is sent, a threshold that could never be judged.
func (p Plan) Check() error {
	dry := &phase{metrics: registry{}}
	for _, scenario := range p.Scenarios {
		dry.add(scenario)
	}
	dry.metrics.trend(metricVisibility)
	dry.metrics.counter(metricUnprobed)
	dry.metrics.counter(metricLeaderChanges)
	for _, threshold := range p.Thresholds {
		if err := threshold.check(dry.metrics); err != nil {
			return err
		}
	}
	return nil
}

// Books reports whether any of the plan's scenarios makes reservations.
func (p Plan) Books() bool {
	return slices.ContainsFunc(p.Scenarios, func(s Scenario) bool { return s.Workload.books })
}

// Uses says which kinds of venue the plan needs.
func (p Plan) Uses() (restaurants, hotels bool) {
	for _, s := range p.Scenarios {
		restaurants, hotels = restaurants || !s.Workload.hotels, hotels || s.Workload.hotels
	}
	return restaurants, hotels
}

// Override replaces the plan's thresholds on the same metrics and statistics, and adds the others.
func (p *Plan) Override(thresholds []Threshold) {
	p.Thresholds = slices.DeleteFunc(p.Thresholds, func(old Threshold) bool {
		return slices.ContainsFunc(thresholds, func(t Threshold) bool { return t.Metric == old.Metric && t.statistic == old.statistic })
	})
	p.Thresholds = append(p.Thresholds, thresholds...)
}

// Shape sizes a built-in plan.
type Shape struct {
	Duration time.Duration
	// Scale multiplies arrival rates.
	Scale float64
	// VUs is how many clients a closed loop has.
	VUs int
}

func (s Shape) arriving(name string, workload Workload, perSecond float64) Scenario {
	return Scenario{Name: name, Workload: workload, Executor: ConstantArrivalRate{Rate: perSecond * s.Scale, Duration: s.Duration, MaxVUs: 256}}
}

func (s Shape) looping(name string, workload Workload) Scenario {
	return Scenario{Name: name, Workload: workload, Executor: ConstantVUs{VUs: s.VUs, Duration: s.Duration}}
}

// BuiltIn returns the plan with that name.
func BuiltIn(name string, shape Shape) (Plan, error) {
	plans := map[string]Plan{
		"busy-hour": {
			Scenarios: []Scenario{shape.arriving("search", restaurantSearch(), 5000), shape.arriving("booking", tableBooking(), 50)},
			Thresholds: mustThresholds("search_duration=p(99)<10", "booking_duration=p(99)<25",
				metricVisibility+"=p(99)<150", metricDropped+"=count==0"),
		},
		"search":   {Scenarios: []Scenario{shape.looping("search", restaurantSearch())}},
		"booking":  {Scenarios: []Scenario{shape.looping("booking", tableBooking())}},
		"stampede": {Scenarios: []Scenario{shape.looping("booking", stampede())}},
		"names":    {Scenarios: []Scenario{shape.looping("search", restaurantSearchByName())}},

		"hotel-search": {Scenarios: []Scenario{shape.looping("search", hotelSearchByPlace())}},
		"hotel-text": {
			Scenarios:  []Scenario{shape.arriving("search", hotelSearchByName(), 2000)},
			Thresholds: mustThresholds("search_duration=p(99)<10", metricDropped+"=count==0"),
		},
		"stays": {Scenarios: []Scenario{shape.looping("booking", stayBooking())}},
	}
	plan, ok := plans[name]
	if !ok {
		return Plan{}, fmt.Errorf("no scenario is called %q: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(plans)), ", "))
	}
	plan.Name = name
	plan.Thresholds = append(plan.Thresholds, mustThresholds(metricErrors+"=count==0")...)
	return plan, nil
}
