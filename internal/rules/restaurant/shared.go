package restaurant

import (
	"crypto/sha256"
	"sync"
	"weak"

	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules/restaurant/hours"
)

// Shared has the parts that restaurants have in common. It is for one goroutine, and the zero value is ready.
type Shared struct {
	hours     inUse[digest, hours.Hours]
	layouts   inUse[digest, layout]
	schedules inUse[scheduleKey, schedule]
	// basis and encoded are memory for their keys.
	basis   venue.Restaurant
	encoded []byte
}

// idleShared spares an import of many restaurants from parsing the same hours for each.
var idleShared = sync.Pool{New: func() any { return new(Shared) }}

type digest = [sha256.Size]byte

// digestOf is the key of a part that depends only on the fields that are set in basis.
func (s *Shared) digestOf(basis venue.Restaurant) digest {
	s.basis = basis
	s.encoded = codec.Append(s.encoded[:0], &s.basis)
	return sha256.Sum256(s.encoded)
}

// inUse finds a part for as long as some restaurant has it. A part can be large, and
// each edit can make a new one, so this must not be what keeps them in memory.
type inUse[K comparable, V any] map[K]weak.Pointer[V]

func (m inUse[K, V]) get(key K) *V { return m[key].Value() }

func (m *inUse[K, V]) put(key K, part *V) {
	const mostKeys = 1 << 16
	if *m == nil || len(*m) >= mostKeys {
		*m = inUse[K, V]{}
	}
	(*m)[key] = weak.Make(part)
}

func (s *Shared) hoursOf(field, text string) (*hours.Hours, *refusal.Refusal) {
	key := s.digestOf(venue.Restaurant{Hours: text})
	if known := s.hours.get(key); known != nil {
		return known, nil
	}
	parsed, err := hours.ParseField(field, text)
	if err != nil {
		return nil, err.(*refusal.Refusal)
	}
	s.hours.put(key, parsed)
	return parsed, nil
}
