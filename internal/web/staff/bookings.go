package staff

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/web"
)

// gather reads pages of reservations until it has enough, since one may be short. It gives up after a few.
func (v *visit) gather(filter service.ReservationFilter, after uint64, most int) (all wire.Page[wire.Reservation], err error) {
	for range 4 {
		page, err := v.svc.Reservations(v.Call, filter, service.Paging{After: after, Limit: min(most-len(all.Items), wire.MaxPageSize)})
		all.Items, all.Next = append(all.Items, page.Items...), page.Next
		if err != nil || page.Next == "" || len(all.Items) == most {
			return all, err
		}
		after, _ = strconv.ParseUint(page.Next, 10, 64)
	}
	return all, nil
}

type bookingsPage struct {
	Text, Date, Show string
	Items            []wire.Reservation
	More             string
	Conflicts        wire.Page[wire.Reservation]
}

func (v *visit) bookings() error {
	const pageSize = 100
	page := bookingsPage{Text: v.Value("q"), Date: v.Value("date"), Show: v.Value("show")}
	filter := service.ReservationFilter{Text: page.Text, Active: map[string]*bool{"": new(true), "over": new(false)}[page.Show]}
	if filter.RestaurantID = v.house.ID; v.house.Hotel {
		filter.RestaurantID, filter.HotelID = "", v.house.ID
	}
	day, err := v.day("date")
	if err != nil {
		return err
	}
	if page.Date != "" {
		filter.Day = day
	}
	found, err := v.gather(filter, uint64(max(v.Int("after", 0), 0)), pageSize)
	if err != nil {
		return err
	}
	page.Items = found.Items
	slices.SortStableFunc(page.Items, func(a, b wire.Reservation) int { return cmp.Compare(a.Start+a.StartDate, b.Start+b.StartDate) })
	if found.Next != "" {
		page.More = web.Query("", "q", page.Text, "date", page.Date, "show", page.Show, "after", found.Next)
	}
	if page.Conflicts, err = v.conflicts(pageSize); err != nil {
		return err
	}
	return v.show("bookings", "Bookings", page)
}
