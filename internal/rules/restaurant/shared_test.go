package restaurant

import (
	"runtime"
	"testing"
	"weak"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/rules"
)

func TestPartsAreSharedOnlyWhileARestaurantHasThem(t *testing.T) {
	var zones rules.Zones
	var shared Shared
	compile := func() *Rules {
		parsed, refused := Parse(&wire.Restaurant{
			Name: "Nonna", Lat: new(1.0), Lng: new(1.0), TimeZone: "Europe/Rome", Hours: "Mo-Su 18:00-23:00",
			Tables: []wire.TableSize{{Seats: 2, Count: 3}},
		}, &zones)
		if refused != nil {
			t.Fatal(refused)
		}
		compiled, _ := shared.Compile(new(Rules), parsed.Venue, &zones)
		return compiled
	}
	first := compile()
	runtime.GC()
	if second := compile(); second.schedule != first.schedule || second.layout != first.layout {
		t.Error("two restaurants that are alike have parts of their own")
	}
	hours, schedule, layout := weak.Make(first.hours), weak.Make(first.schedule), weak.Make(first.layout)
	runtime.GC()
	if hours.Value() != nil || schedule.Value() != nil || layout.Value() != nil {
		t.Error("parts that no restaurant has are still in memory")
	}
	runtime.KeepAlive(&shared)
}
