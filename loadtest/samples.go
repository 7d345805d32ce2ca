package loadtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"

	"github.com/maitred/maitred/api/client"
)

// decodeOneIn searches is decoded and checked. Decoding costs more than serving.
const decodeOneIn = 256

// samples counts the searches that were decoded. A fast search that finds nothing proves little.
type samples struct{ searches, results atomic.Int64 }

// sampled makes a search, and checks the results of the first one and then of a few at random.
func sampled[Search, Result any](ctx context.Context, s *site, send func(context.Context, Search, ...client.Option) ([]Result, error), search Search, check func([]Result) error) error {
	if s.samples.searches.Load() > 0 && rand.IntN(decodeOneIn) > 0 {
		_, err := send(ctx, search, client.Undecoded())
		return err
	}
	results, err := send(ctx, search)
	if err != nil {
		return err
	}
	s.samples.searches.Add(1)
	s.samples.results.Add(int64(len(results)))
	return check(results)
}

func (s *samples) notes() []string {
	searches := s.searches.Load()
	if searches == 0 {
		return nil
	}
	mean := float64(s.results.Load()) / float64(searches)
	return []string{fmt.Sprintf("%d searches were decoded and checked. They found %.1f results on average.", searches, mean)}
}
