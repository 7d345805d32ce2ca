package loadtest

import (
	"testing"
	"time"
)

func mustThresholds(texts ...string) []Threshold {
	thresholds := make([]Threshold, len(texts))
	for i, text := range texts {
		if err := thresholds[i].UnmarshalText([]byte(text)); err != nil {
			panic(err)
		}
	}
	return thresholds
}

func TestThresholds(t *testing.T) {
	metrics := registry{}
	for ms := range 100 {
		metrics.trend("search").record(time.Duration(ms+1) * time.Millisecond)
	}
	metrics.trend("idle")
	metrics.counter("errors").Add(20)
	metrics.counter("unwatched").unknown = true

	for text, want := range map[string]string{
		"search=p(99)<100": "✓", "search=p(99) < 98": "✗", "search=p(99.9)>99.5": "✓",
		"search=med<51": "✓", "search=med<49": "✗", "search=avg>=50": "✓",
		"search=min<=1": "✓", "search=max<100": "✗", "search=count==100": "✓",
		"errors=count==0": "✗", "errors=count!=0": "✓", "errors=rate==2": "✓",
		"idle=p(99)<10": "✗", "unwatched=count==0": "✗",
		"p(99)<10": "refused", "search=p99<10": "refused", "search=p(101)<1": "refused", "search=avg<10ms": "refused",
		"serch=avg<1": "refused", "errors=p(99)<1": "refused", "search=rate>1": "refused",
	} {
		var threshold Threshold
		got := "refused"
		if threshold.UnmarshalText([]byte(text)) == nil && threshold.check(metrics) == nil {
			got = mark(threshold.judge(metrics, 10*time.Second).OK)
		}
		if got != want {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
	}
}

func TestOverrideReplacesOnlyTheSameStatistic(t *testing.T) {
	plan := Plan{Thresholds: mustThresholds("a=p(99)<1", "a=max<2")}
	plan.Override(mustThresholds("a=p(99)<3"))
	if got := plan.Thresholds; len(got) != 2 || got[0].Condition != "max<2" || got[1].Condition != "p(99)<3" {
		t.Errorf("got %+v", got)
	}
}
