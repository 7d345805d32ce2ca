package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
)

// connect reads the two variables that `maitred dev` prints.
func connect() *client.Client {
	return must(client.New(strings.Split(os.Getenv("MAITRED_URL"), ","), os.Getenv("MAITRED_TOKEN")))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func dateIn(days int) string { return time.Now().AddDate(0, 0, days).Format(time.DateOnly) }

// oneTable is a restaurant with a single table for four.
func oneTable(name string, lat, lng float64) wire.Restaurant {
	return wire.Restaurant{Name: name, Lat: &lat, Lng: &lng, TimeZone: "UTC", Hours: "17:00-23:00", Tables: []wire.TableSize{{Seats: 4, Count: 1}}}
}

// Find the nearest table and book it. Whichever node answers the search has seen the new restaurant.
func Example() {
	ctx, c := context.Background(), connect()
	defer c.Close()
	must(c.CreateRestaurant(ctx, oneTable("Luigi's", 64.15, -21.94)))

	found := must(c.SearchRestaurants(ctx, client.RestaurantSearch{Lat: 64.14, Lng: -21.9, At: dateIn(7) + "T20:00", Party: 4}))
	booked := must(c.Book(ctx, wire.Booking{RestaurantID: found[0].ID, Start: found[0].Times[0].Start, Party: 4, Guest: wire.Guest{Name: "Ana"}}))
	fmt.Println(found[0].Name, booked.Status)
	// Output: Luigi's booked
}

// A booking ends in one of three ways.
func ExampleClient_Book() {
	ctx, c := context.Background(), connect()
	defer c.Close()
	restaurant := must(c.CreateRestaurant(ctx, oneTable("Chez Zoë", 14.69, -17.45)))

	for _, name := range []string{"Ana", "Ben"} {
		booked, err := c.Book(ctx, wire.Booking{RestaurantID: restaurant.ID, Start: dateIn(7) + "T17:00", Party: 4, Guest: wire.Guest{Name: name}})
		if lost, ok := errors.AsType[*client.UnansweredError](err); ok {
			fmt.Println("unknown: book again later with client.Key of", lost.Key)
		} else if problem, ok := errors.AsType[*wire.Problem](err); ok && problem.Code == wire.CodeSoldOut {
			fmt.Println(name, "could come at", must(time.Parse(time.RFC3339, problem.Alternatives[0].Start)).Format("15:04"))
		} else {
			fmt.Println(name, "is", must(booked, err).Status)
		}
	}
	// Output:
	// Ana is booked
	// Ben could come at 18:30
}

// A key of your own, such as an order's number, makes a booking safe to repeat even after your program restarts.
func ExampleKey() {
	ctx, c := context.Background(), connect()
	defer c.Close()
	restaurant := must(c.CreateRestaurant(ctx, oneTable("Buka", 5.56, -0.2)))

	booking := wire.Booking{RestaurantID: restaurant.ID, Start: dateIn(7) + "T19:00", Party: 4, Guest: wire.Guest{Name: "Ana"}}
	first := must(c.Book(ctx, booking, client.Key("order-1041")))
	again := must(c.Book(ctx, booking, client.Key("order-1041")))
	fmt.Println(first.ID == again.ID)

	booking.Party = 3
	_, err := c.Book(ctx, booking, client.Key("order-1041"))
	fmt.Println(client.Refused(err, wire.CodeKeyReused))
	// Output:
	// true
	// true
}

// Book a stay at no more than the price that the guest saw.
func ExampleClient_RoomsLeft() {
	ctx, c := context.Background(), connect()
	defer c.Close()
	hotel := must(c.CreateHotel(ctx, wire.Hotel{Name: "Astoria", Lat: new(48.87), Lng: new(2.33), TimeZone: "Europe/Paris", Currency: "EUR"}))
	must(c.CreateRoom(ctx, hotel.ID, wire.Room{
		ID: "double", Name: "Double", Sleeps: 2, Quantity: new(5), PriceMin: new(int64(9000)), PriceMax: new(int64(9000)),
	}))

	stay := client.Stay{StartDate: dateIn(30), EndDate: dateIn(33), Guests: 2}
	room := must(c.RoomsLeft(ctx, hotel.ID, stay)).Rooms[0]
	booked := must(c.Book(ctx, wire.Booking{
		HotelID: hotel.ID, RoomID: room.ID, StartDate: stay.StartDate, EndDate: stay.EndDate, MaxTotal: &room.Total, Guest: wire.Guest{Name: "Ben"},
	}))
	fmt.Println(booked.RoomID, *booked.Total, booked.Currency)
	// Output: double 27000 EUR
}

// A list is an iterator, which fetches each page when it is reached.
func ExampleClient_Reservations() {
	ctx, c := context.Background(), connect()
	defer c.Close()
	restaurant := must(c.CreateRestaurant(ctx, oneTable("Maquis", 5.35, -4.01)))
	for i, name := range []string{"Ana", "Ben"} {
		must(c.Book(ctx, wire.Booking{RestaurantID: restaurant.ID, Start: dateIn(7+i) + "T19:00", Party: 4, Guest: wire.Guest{Name: name}}))
	}

	for reservation, err := range c.Reservations(ctx, client.ReservationFilter{RestaurantID: restaurant.ID}) {
		fmt.Println(must(reservation, err).Guest.Name)
	}
	// Unordered output:
	// Ana
	// Ben
}

// Read from any node's recent copy, and change only what you read.
func ExampleIfMatch() {
	ctx, c := context.Background(), connect()
	defer c.Close()
	id := must(c.CreateRestaurant(ctx, oneTable("Sora", 35.68, 139.69))).ID

	read := must(c.Restaurant(ctx, id, client.MaxStale(time.Minute)))
	for _, name := range []string{"Sora Annex", "Sora II"} {
		read.Name = name
		_, err := c.UpdateRestaurant(ctx, read, client.IfMatch(read.Version))
		fmt.Println(err == nil, client.Refused(err, wire.CodeVersionMismatch))
	}
	// Output:
	// true false
	// false true
}
