// Package service holds the use cases, and who may carry them out.
//
// A write is planned from this node's state and decided by the state machine,
// so writes are for the leader. A read uses this node's state, once Prepare has
// made that as fresh as the caller asked. A no is a *refusal.Refusal; any other
// error is a fault.
package service

import (
	"cmp"
	"crypto/sha256"
	"log/slog"
	"time"

	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/internal/archive"
	"github.com/maitred/maitred/internal/bucket"
	"github.com/maitred/maitred/internal/feed"
	"github.com/maitred/maitred/internal/outbound"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/raftnode"
	"github.com/maitred/maitred/searchcache"
)

// Config is what a Service needs.
type Config struct {
	Node       *raftnode.Node
	Cache      *searchcache.Cache
	AdminToken string
	// SigningKey signs links and codes, and is the same on every node. It defaults to the admin token.
	SigningKey string
	// CodesPerDay defaults to DefaultCodesPerDay.
	CodesPerDay int
	// Providers are those that this node can deliver through.
	Providers outbound.Providers
	// Bucket holds photos and old history. There may be none.
	Bucket *bucket.Bucket
	// History is for StartHistory. Its zero value keeps guests for ever.
	History archive.Policy
	// Logger defaults to one that discards.
	Logger *slog.Logger
}

// Service is one node's use cases.
type Service struct {
	node        *raftnode.Node
	cache       *searchcache.Cache
	adminHash   [sha256.Size]byte
	signer      access.Signer
	codesPerDay int
	providers   outbound.Providers
	bucket      *bucket.Bucket
	log         *slog.Logger
	history     archive.Policy
	archive     *archive.Reader
	// decoding has a token while a photo is checked.
	decoding chan struct{}
	feed     *feed.Feed
}

// New returns a node's service.
func New(config Config) *Service {
	return &Service{
		feed: feed.New(config.Node.State()),
		node: config.Node, cache: config.Cache, providers: config.Providers, adminHash: sha256.Sum256([]byte(config.AdminToken)),
		signer: access.NewSigner(cmp.Or(config.SigningKey, config.AdminToken)), codesPerDay: cmp.Or(config.CodesPerDay, DefaultCodesPerDay),
		history: config.History, archive: archive.NewReader(config.Node.State(), config.Bucket),
		bucket: config.Bucket, log: cmp.Or(config.Logger, slog.New(slog.DiscardHandler)), decoding: make(chan struct{}, 1),
	}
}

// MaxWait bounds a request's wait for a leader or an index.
const MaxWait = 4500 * time.Millisecond

// Call is one request's passage through the service.
type Call struct {
	Caller
	// Key is the idempotency key, if any.
	Key string
	// IfMatch is the version that the caller expects to change, if any.
	IfMatch *uint64
	// DryRun checks a write and changes nothing.
	DryRun   bool
	Deadline time.Time

	// Index is set to the log index that the answer reflects.
	Index uint64
	// caughtUp means that the state has everything that was committed when the call began.
	caughtUp bool
}

// Freshness is how current a read must be.
type Freshness struct {
	// Strong reads are linearizable. MaxStale bounds the others.
	Strong   bool
	MaxStale time.Duration
	MinIndex uint64
}

// Prepare waits until this node's state is fresh enough, and says how stale it may be.
func (s *Service) Prepare(call *Call, want Freshness) (staleness time.Duration, err error) {
	if err := s.node.Serving(); err != nil {
		return 0, refusal.New(refusal.Unavailable, "%v", err)
	}
	if want.Strong {
		if err := s.node.CatchUp(call.Deadline); err != nil {
			return 0, refusal.New(refusal.Unavailable, "this node is not in touch with a leader; retry, or ask for consistency=stale")
		}
		call.caughtUp = true
	}
	if !s.node.State().Await(want.MinIndex, call.Deadline) {
		return 0, refusal.New(refusal.Unavailable, "this node has not reached index %d; retry, or ask another node", want.MinIndex)
	}
	if !want.Strong {
		if staleness = s.node.Staleness(); staleness > want.MaxStale {
			return staleness, refusal.New(refusal.TooStale, "this node's copy is older than max_stale (%s); ask another node, or allow more", want.MaxStale)
		}
	}
	call.Index = s.node.State().Applied()
	return staleness, nil
}

// now is the cluster's time, so a node whose own clock is wrong still answers rightly.
func (s *Service) now() int64 { return s.node.State().Clock().Unix() }
