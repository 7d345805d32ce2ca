package staff

import "github.com/maitred/maitred/internal/service"

type homePage struct {
	Houses []service.House
	// Vacant is the IDs that the visitor's token names, and that can still be set up.
	Vacant []string
	// Admin sees every venue, so searches.
	Admin, More bool
	Text        string
}

func (v *visit) home() error {
	const most = 100
	page := homePage{Admin: v.Call.Can("GET /v1/cluster/backup", ""), Text: v.Value("q")}
	for _, id := range v.svc.Me(v.Call).Venues {
		if house, err := v.svc.House(id); err == nil {
			page.Houses = append(page.Houses, house)
		} else if v.svc.Vacant(id) && v.Call.Can(editRestaurant, id) {
			page.Vacant = append(page.Vacant, id)
		}
	}
	if page.Admin {
		page.Houses, page.More = v.svc.Houses(page.Text, most)
	} else if len(page.Houses) == 1 && page.Vacant == nil {
		return v.Redirect(venuePath(page.Houses[0].ID))
	}
	return v.show("home", "Your venues", page)
}
