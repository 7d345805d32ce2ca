package api

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/maitred/maitred/api/wire"
)

func named(name string, address object) object {
	return object{"guest": address.with(object{"name": name})}
}

func TestAGuestSeesWhatTheyBookedAndWhatHasTheirAddress(t *testing.T) {
	c := private(t, 1).sending()
	r, address := c.restaurant(), object{"email": "Ana@Example.com"}
	byPhone := r.book(friday+"T18:00", 2, named("Ana", address), object{"source": "phone"}).is(201)
	ana, ben := c.guest(object{"email": "ana@example.com"}), c.guest(newEmail())
	forMother := ana.post("/v1/reservations", r.booking(friday+"T20:00", 2)).is(201)
	// Typing her address gives Ben that booking, and nothing else of hers.
	byBen := ben.post("/v1/reservations", r.booking(friday+"T21:00", 2).with(named("Ana", address))).is(201)
	c.equal("Ben's", ben.listed("/v1/reservations"), byBen.id())
	c.equal("Ben's export", ben.post("/v1/guests/export", object{}).is(200).at("items.id"), byBen.id())
	ben.post("/v1/guests/export", address).refused("forbidden")
	c.equal("Ana's", ana.listed("/v1/reservations?limit=1"), byPhone.id()+" "+forMother.id()+" "+byBen.id())

	ana.patch(byPhone.path(), object{"party": 4}).is(200)
	ana.delete(forMother.path()).is(200).has(object{"cancel_reason": "guest"})
	c.equal("coming", ana.listed("/v1/reservations?active=true"), byPhone.id()+" "+byBen.id())
	c.equal("past", ana.listed("/v1/reservations?active=false"), forMother.id())
	ana.post("/v1/reservations", r.booking(friday+"T17:00", 2).with(object{"test": true})).refused("forbidden")
	// Her change is an online booking, though the host took the first by phone.
	r.change(object{"online_paused": true}).is(200)
	ana.patch(byPhone.path(), object{"start": friday + "T19:00"}).refused("online_paused")
}

func TestALinkManagesOneBookingAlone(t *testing.T) {
	c := shared(t)
	r, desk := c.restaurant(), newEmail()
	first, second := r.book(friday+"T20:00", 2, named("Ana", desk)).is(201), r.book(friday+"T20:00", 2, named("Ben", desk)).is(201)
	link := c.on(1).as(c.get(first.path() + "/link").is(200).at("token"))
	link.get("/v1/reservations").is(200).has(object{"items.guest.name": "Ana"})
	link.get(second.path()).refused("not_found")
	c.get(second.path()).is(200).has(object{"guest.name": "Ben"})

	// A scanner that opens everything changes nothing.
	for _, rest := range []string{"", "/history", "/link", "/confirm", "?by=guest"} {
		link.get(first.path() + rest)
	}
	c.equal("after the scan", string(c.get(first.path()).body), string(first.body))

	own, other := strings.Split(link.token, "_"), strings.Split(c.get(second.path()+"/link").at("token"), "_")
	c.as("m_" + other[1] + "_" + own[2]).get(second.path()).refused("unauthorized")
	link.patch(first.path(), object{"start": friday + "T19:00"}).is(200)
	c.patch(first.path(), named("Ana", newEmail())).is(200)
	link.delete(first.path()).refused("unauthorized") // It went to the wrong address.
}

func TestALinkCannotSendMessagesWithoutEnd(t *testing.T) {
	c := shared(t)
	path := c.restaurant().book(friday+"T20:00", 2).is(201).path()
	link := c.as(c.get(path + "/link").at("token"))
	for i := range 10 {
		link.patch(path, object{"start": fmt.Sprintf("%sT%d:00", friday, 18+i%2)}).is(200)
	}
	link.patch(path, object{"start": friday + "T20:00"}).refused("guest_limit", "10 times")
	c.patch(path, object{"start": friday + "T20:00"}).is(200)
	link.delete(path).is(200)
}

func TestAGuestCannotHoard(t *testing.T) {
	c := private(t, 3).sending()
	venues := []testRestaurant{c.restaurant(), c.restaurant()}
	guest := c.guest(newEmail())
	var racers sync.WaitGroup
	for i := range 9 {
		racers.Go(func() {
			if a := guest.on(i).post("/v1/reservations", venues[i%2].booking(friday+"T20:00", 4)); a.status != 201 {
				a.refused("guest_limit", "at that time")
			}
		})
	}
	racers.Wait()
	c.equal("bookings at one time", len(guest.all("/v1/reservations")), 2)
	early := guest.post("/v1/reservations", venues[0].booking(friday+"T18:30", 2)).is(201)
	link := c.as(guest.get(early.path() + "/link").at("token"))
	for _, holder := range []caller{guest, link} {
		holder.patch(early.path(), object{"start": friday + "T18:45"}).refused("guest_limit")
	}
	c.patch(early.path(), object{"start": friday + "T18:45"}).is(200)

	hold := func(day int) answer {
		return guest.post("/v1/reservations", venues[0].booking(fmt.Sprintf("2027-01-%dT20:00", day), 2).with(object{"hold": true}))
	}
	first := hold(10).is(201)
	hold(11).is(201)
	hold(12).is(201)
	hold(13).refused("guest_limit", "holds")
	guest.post("/v1/waitlist", venues[1].booking("2027-01-13T20:00", 2)).refused("guest_limit", "holds")
	guest.post(first.path()+"/book", nil).is(200)
	hold(13).is(201)

	stay := c.hotel(20).booking("01-08", "01-09")
	guest.post("/v1/reservations", stay.with(object{"qty": 10})).refused("guest_limit", "9 rooms")
	guest.post("/v1/reservations", stay.with(object{"qty": 9})).is(201)
}

func TestAGuestBookKnowsOneGuestHoweverTheNumberIsWritten(t *testing.T) {
	c := shared(t)
	london := object{"time_zone": "Europe/London"}
	r, rival := c.restaurant(london), c.restaurant(london)
	var made []answer
	for _, phone := range []string{"020 7946 0123", "+44 (0)20 7946 0123", "+442079460123", "02079460123"} {
		made = append(made, r.book(friday+"T20:00", 2, named("Søren Muñoz", object{"phone": phone})).is(201).has(object{"guest.phone": "+442079460123"}))
	}
	r.book(friday+"T20:00", 2).is(201)
	r.book(friday+"T20:00", 2, named("Łódź", newEmail())).is(201)
	atRival := rival.book(friday+"T20:00", 2, named("S. Muñoz", object{"phone": "020 7946 0123"})).is(201)
	c.post(made[0].path()+"/complete", nil).is(200)
	c.post(made[1].path()+"/no-show", nil).is(200)
	c.delete(made[2].path()).is(200)

	host, book := c.asNew("host", r.id), "/v1/venues/"+r.id+"/guests"
	host.patch(book+"/"+made[3].id(), object{"notes": "No nuts"}).is(200).
		has(object{"id": made[0].id(), "visits": 1, "no_shows": 1, "cancellations": 1, "coming": 1, "last_visit": friday})
	host.get(book + "/" + made[1].id()).is(200).has(object{"notes": "No nuts"})
	host.get(book + "/" + atRival.id()).refused("not_found")
	c.equal("the book", pick(host.all(book+"?limit=1"), "name"), "Søren Muñoz Łódź")
	for text, name := range map[string]string{"munoz": "Søren Muñoz", "soren": "Søren Muñoz", "lodz": "Łódź", "020+7946": "Søren Muñoz"} {
		host.get(book + "?q=" + text).is(200).has(object{"items.name": name})
	}
	c.get("/v1/venues/" + rival.id + "/guests").is(200).has(object{"items.name": "S. Muñoz", "items.0.notes": "", "items.no_shows": 0})
}

func TestExportAndErasure(t *testing.T) {
	c := private(t, 1).sending()
	r, rival, phone := c.restaurant(), c.restaurant(), object{"phone": "+12025550143"}
	here, there := r.book(friday+"T18:00", 2, object{"guest": ana(), "notes": "No nuts"}).is(201), rival.book(friday+"T18:00", 2, object{"guest": ana()}).is(201)
	bystander := r.book(friday+"T18:00", 2, named("Ben", newEmail())).is(201)
	c.patch("/v1/venues/"+r.id+"/guests/"+here.id(), object{"notes": "Regular"}).is(200)
	c.patch("/v1/venues/"+rival.id+"/guests/"+there.id(), object{"notes": "Late"}).is(200)
	guest, manager := c.guest(phone), c.asNew("manager", r.id)
	own := guest.post("/v1/reservations", rival.booking(friday+"T21:00", 2)).is(201)
	link, pending := c.as(c.get(there.path()+"/link").at("token")), c.newProof(phone)

	all := here.id() + " " + there.id() + " " + own.id()
	guest.post("/v1/guests/export", object{}).is(200).has(object{"items.id": all, "notes": "", "phone": "+12025550143"})
	c.post("/v1/guests/export", phone).is(200).has(object{"items.id": all, "notes.notes": "Regular Late"})
	atVenue := object{"phone": "(202) 555-0143", "venue_id": r.id}
	manager.post("/v1/guests/export", atVenue).is(200).has(object{"items.id": here.id(), "notes.notes": "Regular", "account_created_at": ""})
	manager.post("/v1/guests/erase", phone).refused("forbidden")

	manager.post("/v1/guests/erase", atVenue).refused("has_reservations", here.id())
	c.post(here.path()+"/complete", nil).is(200)
	manager.post("/v1/guests/erase", atVenue).is(204)
	c.get(here.path()).is(200).has(object{"guest": "", "notes": "", "status": "completed"})
	c.get(here.path() + "/history").is(200).has(object{"items.action": "create complete erase"})
	c.post("/v1/guests/export", phone).is(200).has(object{"items.id": there.id() + " " + own.id(), "notes.notes": "Late"})

	guest.delete(there.path()).is(200)
	guest.post("/v1/guests/erase", object{}).refused("has_reservations", own.id())
	link.get(there.path()).is(200).has(object{"guest.name": "Ana Muñoz"})
	guest.delete(own.path()).is(200)
	guest.post("/v1/guests/erase", object{}).is(204)
	guest.get("/v1/me").refused("unauthorized")
	link.get(there.path()).refused("unauthorized")
	c.public().post("/v1/session", pending).refused("code_spent")
	c.post("/v1/guests/export", phone).is(200).has(object{"items": "", "notes": "", "account_created_at": ""})
	c.equal("who is left", pick(c.all("/v1/reservations"), "guest.name"), "- - Ben -")
	c.equal("after signing in again", c.guest(phone).listed("/v1/reservations"), "")
	c.equal("the bystander", string(c.get(bystander.path()).body), string(bystander.body))
}

func TestAGuestWithMoreReservationsThanOneCommandTakes(t *testing.T) {
	c, ctx := private(t, 1), t.Context()
	r, admin, person := c.restaurant(fourTops(50)), c.client(), wire.Person{Address: wire.Address{Email: "ana@example.com"}}
	c.race(50, func(c caller) answer {
		for range 11 {
			made, err := admin.Book(ctx, wire.Booking{RestaurantID: r.id, Start: friday + "T20:00", Party: 4, Guest: wire.Guest{Name: "Ana", Email: person.Email}})
			_, cancelErr := admin.Cancel(ctx, made.ID)
			c.equal("the errors", errors.Join(err, cancelErr), nil)
		}
		return answer{}
	})
	c.get("/v1/venues/" + r.id + "/guests").is(200).has(object{"items.cancellations": 550})
	for _, want := range []int{550, 0} {
		export, err := admin.Export(ctx, person)
		c.check(errors.Join(err, admin.Erase(ctx, person)))
		c.equal("exported", len(export.Items), want)
	}
}

func TestTheClientServesAGuestFromSignInToErasure(t *testing.T) {
	c, ctx := private(t, 1).sending(), t.Context()
	r, admin, address := c.restaurant(), c.client(), wire.Address{Email: "ana@example.com"}
	made := r.book(friday+"T20:00", 2, object{"guest": ana()}).is(201)
	signIn, err := c.public().client().SendCode(ctx, address)
	c.check(err)
	code := c.proof(answer{t: t, status: 201, value: map[string]any{"id": signIn.ID}})["code"].(string)
	session, err := c.public().client().SignIn(ctx, signIn.ID, code)
	c.check(err)
	guest := c.as(session.Token).client()
	me, err := guest.Me(ctx)
	c.check(err)
	c.equal("the guest", me.Address, address)
	link, err := guest.Link(ctx, made.id())
	c.check(err)
	c.as(link.Token).delete(made.path()).is(200)
	_, err = admin.NoteGuest(ctx, r.id, made.id(), "Regular")
	c.check(err)
	var notes []string
	for known, err := range admin.Guests(ctx, r.id, "ana") {
		c.check(err)
		notes = append(notes, known.Notes)
	}
	c.equal("the notes", notes, "[Regular]")
	export, err := guest.Export(ctx, wire.Person{})
	c.check(err)
	c.equal("exported", len(export.Items), 1)
	c.check(guest.SignOut(ctx))
	c.check(admin.Erase(ctx, wire.Person{Address: address}))
	c.get(made.path()).is(200).has(object{"guest": ""})
}
