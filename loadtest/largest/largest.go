// Package largest makes venues that are at every limit at once, for tests of what one tenant can do to the rest.
package largest

import (
	"fmt"
	"strings"
	"time"

	"github.com/maitred/maitred/api/wire"
)

// The limits that the API documents.
const (
	Sizes       = 20
	HorizonDays = 1100
	Waiting     = 2000
	RoomTypes   = 100
	Nights      = 180

	datedRules = 500
)

// Wall is the layout of a venue's wall time. These venues are all in UTC.
const Wall = "2006-01-02T15:04"

// restaurant has 20 sizes of 1,000 tables, the longest turn, and 20 joins of three sizes each.
// Any party may go to any larger table or join.
func restaurant(id string) wire.Restaurant {
	doc := wire.Restaurant{
		ID: id, Name: "Largest", Lat: new(-80.0), Lng: new(0.0), TimeZone: "UTC", Hours: "24/7",
		TurnMinutes: new(12 * 60), HorizonDays: new(HorizonDays), LargerSizes: Sizes,
	}
	for i := range Sizes {
		doc.Tables = append(doc.Tables, wire.TableSize{Seats: i + 1, Count: 1000})
		doc.Joins = append(doc.Joins, wire.Join{Tables: []int{i%17 + 2, i%17 + 3, i%17 + 4}, Seats: Sizes + 1})
	}
	return doc
}

// Restaurant has 500 short blocks on one day, which cut a booking at 08:00 into the most claims.
// Its special days and holidays come after its horizon.
func Restaurant(id string, blocked time.Time) wire.Restaurant {
	doc := restaurant(id)
	morning := blocked.Truncate(24 * time.Hour).Add(8 * time.Hour)
	for i := range datedRules {
		start := morning.Add(time.Duration(i/Sizes) * 30 * time.Minute)
		doc.Blocks = append(doc.Blocks, wire.Block{
			Seats: i%Sizes + 1, Count: 1, Start: start.Format(Wall), End: start.Add(15 * time.Minute).Format(Wall),
			Reason: strings.Repeat("x", 200),
		})
		date := blocked.AddDate(0, 0, HorizonDays+i).Format(time.DateOnly)
		hours := fmt.Sprintf("%02d:%02d-23:00", i/60, i%60)
		doc.Holidays = append(doc.Holidays, date)
		doc.SpecialDays = append(doc.SpecialDays, wire.SpecialDays{Date: date, Hours: hours})
	}
	return doc
}

// Full is a restaurant that, for some days around now, has only tables for one. A party of two
// waits there for ever, and with nearly the most offers that a wait may store.
func Full(id string, now time.Time) wire.Restaurant {
	doc := restaurant(id)
	for _, size := range doc.Tables[1:] {
		doc.Blocks = append(doc.Blocks, wire.Block{
			Seats: size.Seats, Count: size.Count,
			Start: now.AddDate(0, 0, -1).Format(Wall), End: now.AddDate(0, 0, 9).Format(Wall),
		})
	}
	return doc
}

// Hotel returns one with the longest horizon, and its room types.
func Hotel(id string) (wire.Hotel, []wire.Room) {
	rooms := make([]wire.Room, RoomTypes)
	for i := range rooms {
		rooms[i] = wire.Room{
			ID: fmt.Sprint("room", i), Name: "Room", Description: strings.Repeat("x", 1000), Sleeps: 2,
			Quantity: new(10_000), PriceMin: new(int64(5000)), PriceMax: new(int64(50_000)),
		}
	}
	return wire.Hotel{
		ID: id, Name: "Largest", Lat: new(-80.0), Lng: new(0.0), TimeZone: "UTC", Currency: "EUR",
		HorizonDays: new(HorizonDays),
	}, rooms
}
