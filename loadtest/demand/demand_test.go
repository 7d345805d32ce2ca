package demand

import (
	"math/rand/v2"
	"testing"

	"github.com/google/uuid"
)

func seeded() Guests { return Guests{rand.New(rand.NewPCG(1, 2))} }

func TestPopularityIsSkewedAsStated(t *testing.T) {
	g, hundredth, quarter := seeded(), 0, 0
	for range 100_000 {
		pick := g.Popular(1000)
		if pick < 10 {
			hundredth++
		}
		if pick < 250 {
			quarter++
		}
	}
	if hundredth < 9500 || hundredth > 10_500 || quarter < 49_000 || quarter > 51_000 {
		t.Errorf("the first hundredth got %d of 100,000, and the first quarter %d", hundredth, quarter)
	}
}

func TestAKeyIsARandomUUID(t *testing.T) {
	key := seeded().Key()
	if id := uuid.UUID(key); id.String() != string(key.Append(nil)) || id.Version() != 4 || id.Variant() != uuid.RFC4122 {
		t.Errorf("got %s for %v", key.Append(nil), id)
	}
}

func TestASearchsPath(t *testing.T) {
	got := Search{Lat: -0.5, Lng: 13.40501, Day: 1, Quarter: 19*4 + 3, Party: 4}.AppendPath(nil, []string{"2027-01-08", "2027-01-09"})
	if want := "/v1/search/restaurants?lat=-0.5&lng=13.40501&at=2027-01-09T19:45&party=4"; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
