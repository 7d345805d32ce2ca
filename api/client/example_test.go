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

// Book the nearest table. `maitred dev` prints the two variables that this reads.
func Example() {
	ctx := context.Background()
	c, err := client.New(strings.Split(os.Getenv("MAITRED_URL"), ","), os.Getenv("MAITRED_TOKEN"))
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()

	nextWeek := time.Now().AddDate(0, 0, 7).Format(time.DateOnly)
	found, err := c.SearchRestaurants(ctx, client.RestaurantSearch{Lat: 40.7306, Lng: -73.9866, At: nextWeek + "T20:00", Party: 4})
	if err != nil || len(found) == 0 {
		log.Fatal("no table: ", err)
	}
	booked, err := c.Book(ctx, wire.Booking{RestaurantID: found[0].ID, Start: found[0].Times[0].Start, Party: 4, Guest: wire.Guest{Name: "Ana"}})
	if lost, ok := errors.AsType[*client.UnansweredError](err); ok {
		fmt.Println("unknown: book again later with client.Key of", lost.Key)
	} else if problem, ok := errors.AsType[*wire.Problem](err); ok {
		fmt.Println(problem.Detail, problem.Alternatives)
	} else if err != nil {
		log.Fatal(err)
	} else {
		fmt.Println(booked.ID, booked.Status)
	}
}
