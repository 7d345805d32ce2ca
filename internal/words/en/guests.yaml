reasons:
  guest_still_expected:
    program: "the guest has reservations that are not over, such as {{.Reservation}}; cancel or complete them, and let any fee be settled"
    guest: "you have bookings that are not over, such as {{.Reservation}}; cancel them, and let any fee be settled"
  too_many_at_once:
    program: "you have {{.Bookings}} bookings at that time already; cancel one first"
  too_many_holds:
    program: "you have {{.Holds}} holds or places on waitlists already; book or cancel one first"
  too_many_coming:
    program: "you have {{.Bookings}} coming bookings already; cancel one first"
  too_many_in_a_day:
    program: "you have made {{.Bookings}} bookings within a day; try tomorrow, or call the venue"
  changed_too_often:
    program: "this booking has been changed {{.Times}} times; ask the venue to change it again"
  edited_too_often:
    program: "this booking has been edited {{.Times}} times; ask the venue to edit it again"
  too_many_unpaid_nights:
    program: "this would give you {{.Nights}} unpaid room-nights at this hotel, and it allows {{.Most}}; book fewer nights or rooms, or ask the hotel"
  too_many_rooms_for_guest:
    program: "a guest may book up to {{.Most}} rooms at once; for more, ask the hotel"
  no_contact_for_guestbook:
    program: "this venue has no reservation with this ID and a phone or email"
  details_changed_meanwhile:
    program: "the guest's details changed meanwhile; retry with the same key"
    people: "the guest's details changed meanwhile; try again"
  reservation_or_address:
    program: "give reservation_id or an address, and not both"
    people: "give a booking or an address, and not both"
