package service

import (
	"context"
	"io"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/internal/feed"
	"github.com/maitred/maitred/internal/refusal"
)

// streamStaleness ends the streams of a node that has lost touch: it would hear
// of neither events nor revocations, and its readers are better off elsewhere.
const streamStaleness = 5 * time.Second

// EventQuery says where to read the feed from.
type EventQuery struct {
	// After is a cursor. Without one, pages start at the oldest event and streams at the next.
	After *uint64
	// VenueID, if set, keeps one venue's events.
	VenueID string
}

// LastEvent returns the cursor of this node's state. Take it before reading what
// a page shows, and a stream from there misses no change.
func (s *Service) LastEvent() uint64 { return s.node.State().FeedSpan().Last }

// Streams returns how many are open on this node.
func (s *Service) Streams() int { return s.feed.Streams() }

// Events returns a page of the events that the caller sees.
func (s *Service) Events(call *Call, query EventQuery, limit int) (doc wire.Events, err error) {
	filter, after, err := s.placeInFeed(call, query, s.node.State().FeedSpan().Floor)
	if err != nil {
		return doc, err
	}
	page, err := s.feed.Read(filter, after, limit)
	for query.After == nil && hasCode(err, refusal.CursorGone) { // The floor has risen meanwhile.
		page, err = s.feed.Read(filter, s.node.State().FeedSpan().Floor, limit)
	}
	for _, item := range page.Items {
		doc.Items = append(doc.Items, item.Event)
	}
	if doc.Through = page.Through; page.More {
		doc.Next = cursor(page.Through)
	}
	return doc, err
}

// StreamEvents returns the events that the caller sees as a text/event-stream,
// which must be closed. It ends with ctx, or when the caller's token does.
func (s *Service) StreamEvents(ctx context.Context, call *Call, query EventQuery) (io.ReadCloser, error) {
	filter, after, err := s.placeInFeed(call, query, s.LastEvent())
	if err != nil {
		return nil, err
	}
	share := call.Principal
	if call.Role == access.Admin {
		share = ""
	}
	follower, refused := s.feed.Follow(filter, after, share)
	if refused != nil {
		return nil, refused
	}
	caller := call.Caller
	return feed.NewStream(ctx, follower, func() bool {
		return s.node.Serving() == nil && s.node.Staleness() < streamStaleness && (caller.credential == nil || s.lookUp(&Call{Caller: caller}) == nil)
	}), nil
}

// placeInFeed returns what the caller may see, and a cursor that the feed takes.
func (s *Service) placeInFeed(call *Call, query EventQuery, otherwise uint64) (filter feed.Filter, after uint64, err error) {
	if call.Role == access.Partner {
		filter.Maker = call.Principal
	}
	switch {
	case query.VenueID != "" && !call.reaches(query.VenueID):
		return filter, 0, call.may(seeAsStaff, query.VenueID)
	case query.VenueID != "":
		filter.Venues = []string{query.VenueID}
	case call.Role.AtVenues() && len(call.venues) == 0:
		return filter, 0, call.may(seeAsStaff, "")
	case call.Role.AtVenues():
		filter.Venues = call.venues
	}
	if query.After == nil {
		return filter, otherwise, nil
	}
	// The cursor may come from a node that is ahead of this one.
	return filter, *query.After, s.caughtUpIfNeeded(call, refusal.CursorGone, func() error {
		return refusalOrNil(s.node.State().FeedSpan().Refuses(*query.After))
	})
}
