package booking

import (
	"reflect"
	"testing"

	"github.com/maitred/maitred/fsm/codec"
)

func TestASkimmedReservationLacksOnlyItsOffers(t *testing.T) {
	offers := []Offer{{From: 1, Until: 2, Terms: Terms{Party: 2}}, {From: 2, Until: 3}}
	stored := Reservation{Number: 7, Status: Waiting, Wait: &Wait{Latest: 9, Offers: offers, VenueVersion: 3}, Erased: true}
	data := codec.Append(nil, &stored)
	var reader codec.Codec
	var skimmed, whole Reservation
	if err := reader.Decode(data, codec.Skimmed{Message: &skimmed}); err != nil {
		t.Fatal(err)
	}
	if err := reader.Decode(data, &whole); err != nil || len(whole.Wait.Offers) != len(offers) {
		t.Fatalf("the next read has %+v: %v", whole.Wait, err)
	}
	whole.Wait.Offers = nil
	if !reflect.DeepEqual(skimmed, whole) {
		t.Errorf("got %+v, want %+v", skimmed.Wait, whole.Wait)
	}
}
