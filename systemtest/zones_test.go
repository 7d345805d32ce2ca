package systemtest

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/zoneinfo"
)

// tokyoLike returns a value for ZONEINFO by which Tokyo has the rules of another zone.
func (s *site) tokyoLike(zone string) string {
	archive, err := zip.OpenReader("../internal/zoneinfo/builtin.zip")
	s.check(err)
	defer archive.Close()
	data, err := fs.ReadFile(archive, zone)
	dir := s.t.TempDir()
	s.check(errors.Join(err, os.Mkdir(filepath.Join(dir, "Asia"), 0o700), os.WriteFile(filepath.Join(dir, "Asia/Tokyo"), data, 0o600)))
	return dir
}

func TestBookingsKeepTheirWallTimeWhileNodesGetNewZoneRulesOneByOne(t *testing.T) {
	s := open(t, devcluster.Config{Nodes: 3})
	ctx, date := t.Context(), time.Now().AddDate(0, 0, 5).Format(time.DateOnly)
	doc := wire.Restaurant{
		ID: "sushi", Name: "Sushi", Lat: new(35.7), Lng: new(139.7), TimeZone: "Asia/Tokyo", Hours: "17:00-23:00",
		Tables: []wire.TableSize{{Seats: 2, Count: 1}},
	}
	_, err := s.client.CreateRestaurant(ctx, doc)
	s.check(err)
	table := wire.Booking{RestaurantID: "sushi", Start: date + "T19:00", Party: 2, Guest: wire.Guest{Name: "Ana"}}
	booked, err := s.client.Book(ctx, table)
	s.check(err)
	waiting, err := s.client.JoinWaitlist(ctx, table)
	s.check(err)
	starts := func(id, offset string) error {
		r, err := s.client.Reservation(ctx, id)
		if err == nil && r.Start != date+"T19:00:00"+offset {
			return fmt.Errorf("it starts at %s", r.Start)
		}
		return err
	}
	version := zoneinfo.Default().Version
	s.run("cluster", "status").says("ZONES", version)

	override := "ZONEINFO=" + s.tokyoLike("Asia/Shanghai")
	for _, n := range s.Nodes {
		s.check(starts(booked.ID, "+09:00"))
		// Whichever node leads, it reads a block by the restaurant's rules.
		doc.Blocks = []wire.Block{{Seats: 2, Count: 1, Start: date + "T21:00", End: date + "T22:00"}}
		stored, err := s.client.UpdateRestaurant(ctx, doc)
		if s.check(err); stored.Blocks[0].Start != date+"T21:00:00+09:00" {
			t.Errorf("the block starts at %s", stored.Blocks[0].Start)
		}
		n.Env = append(n.Env, override)
		s.check(n.Restart(ctx))
		s.listed(n, func(m wire.Node) bool { return m.Ready && strings.HasPrefix(m.ZoneRules, version+"+") })
	}
	s.until("the booking to move", func() error { return starts(booked.ID, "+08:00") })
	stored, err := s.client.Restaurant(ctx, "sushi", client.Strong())
	if s.check(err); stored.Blocks[0].Start != date+"T21:00:00+08:00" {
		t.Errorf("the block starts at %s", stored.Blocks[0].Start)
	}
	_, err = s.client.Cancel(ctx, booked.ID)
	s.check(err)
	s.until("the waiting party to get the table", func() error {
		r, err := s.client.Reservation(ctx, waiting.ID)
		if err == nil && r.Status != wire.StatusReserved {
			return fmt.Errorf("it is %s", r.Status)
		}
		return errors.Join(err, starts(waiting.ID, "+08:00"))
	})
	s.intact()
}

func TestTheDebianPackageDependsOnTheHostsZoneRules(t *testing.T) {
	control, err := os.ReadFile(deploy + "debian/control")
	_, rest, _ := strings.Cut(string(control), "\nDepends:")
	if depends, _, _ := strings.Cut(rest, "\n"); err != nil || !strings.Contains(depends, "tzdata") {
		t.Errorf("the package depends on %q: %v", depends, err)
	}
}
