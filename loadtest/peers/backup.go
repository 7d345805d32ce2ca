package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/loadtest/demand"
	"github.com/maitred/maitred/raftnode/backup"
)

const commandsInEntry = 512

// writeBackup plans the book by maitred's rules and applies it to its state
// machine, as a leader would, without the HTTP and the replication.
func (b *book) writeBackup(ctx context.Context, path string) (err error) {
	machine, err := fsm.Open(path+".state", nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, machine.Close(), os.Remove(path+".state")) }()
	versions, err := b.putVenues(machine)
	if err == nil {
		err = b.bookAll(ctx, machine, versions)
	}
	if err != nil {
		return err
	}
	snapshot, err := machine.Snapshot()
	if err != nil {
		return err
	}
	defer snapshot.Close()
	header := backup.Header{Cluster: "peers", Taken: machine.Now().UTC(), Index: snapshot.Index(), StateBytes: snapshot.Size()}
	_, err = backup.Save(path, (&backup.Backup{Header: header, Snapshot: snapshot}).Stream)
	return err
}

// apply makes one entry of the commands, which must all be granted.
func apply(machine *fsm.Machine, commands [][]byte) ([]fsm.Result, error) {
	results, err := machine.Apply(machine.Applied()+1, fsm.EncodeEntry(time.Now(), commands))
	if at := slices.IndexFunc(results, func(r fsm.Result) bool { return r.Stale || r.Refusal != nil }); at >= 0 {
		return nil, fmt.Errorf("maitred did not take a write that fits the book: %+v", results[at])
	}
	return results, err
}

func (b *book) putVenues(machine *fsm.Machine) (versions []uint64, err error) {
	for some := range slices.Chunk(b.venues, commandsInEntry) {
		var commands [][]byte
		for _, v := range some {
			commands = append(commands, (&fsm.Command{Basis: fsm.Basis{VenueID: v.ID},
				PutVenue: &fsm.PutVenue{Venue: *v.rules.Venue}}).Encode())
		}
		results, err := apply(machine, commands)
		if err != nil {
			return nil, err
		}
		for _, result := range results {
			versions = append(versions, result.Venue.Version)
		}
	}
	return versions, nil
}

// bookAll plans on one core and applies on another.
func (b *book) bookAll(ctx context.Context, machine *fsm.Machine, versions []uint64) error {
	group, ctx := errgroup.WithContext(ctx)
	entries := make(chan [][]byte, 64)
	group.Go(func() (err error) {
		defer close(entries)
		g, now := demand.New(), time.Now().Unix()
		for some := range slices.Chunk(b.reservations, commandsInEntry) {
			commands := make([][]byte, len(some))
			for i, t := range some {
				if commands[i], err = b.venues[t.venue].plan(g, t, versions[t.venue], now); err != nil {
					return err
				}
			}
			select {
			case entries <- commands:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	group.Go(func() error {
		for commands := range entries {
			if _, err := apply(machine, commands); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

func (v *venue) plan(g demand.Guests, t table, version uint64, now int64) ([]byte, error) {
	request := restaurant.Request{Start: v.instant(int(t.day), int(t.slot)).Unix(), Party: int(t.party), Source: booking.Online}
	options, refusal := v.rules.Plan(request, now)
	if refusal != nil {
		return nil, refusal
	}
	return (&fsm.Command{
		Request: booking.Request{Principal: access.AdminPrincipal, Key: booking.Key(g.Key()), Digest: g.Uint64()},
		Basis:   fsm.Basis{VenueID: v.ID, VenueVersion: version},
		Book: &fsm.Book{
			Nonce: g.Uint64(), Status: booking.Booked, Source: booking.Online,
			Contact: booking.Contact{Name: guestName}, Options: options,
		},
	}).Encode(), nil
}
