# A field without a label here reads as its name, with spaces for underscores.
fields:
  blocks.count: the number of tables blocked
  blocks.end: a block's end
  blocks.seats: a block's table size
  blocks.start: a block's start
  card.fee_per_guest: the fee for each guest
  card.from_party: the smallest party that gives a card
  card.grace_seconds: the time before a fee is charged
  card.hold_seconds: the time to give a card
  covers_per_slot: the most guests in a quarter hour
  end_date: check-out
  expires_at: the expiry
  free_cancel_hours: the notice for free cancellation
  hold_seconds: the length of a hold
  horizon_days: how far ahead bookings open
  id: the ID
  image_url: the photo's address
  last_seating_minutes: the time from last seating to closing
  lat: latitude
  latest: the latest time
  lng: longitude
  max_stay: the longest stay
  max_total: the total
  min_notice_minutes: the notice for booking online
  min_stay: the shortest stay
  party: the number of guests
  price_max: the highest price
  price_min: the lowest price
  q: your search
  qty: the number of rooms
  room_id: the room type
  start_date: check-in
  tables.count: the number of tables
  tables.names: the tables' names
  tables.walk_in: the number of tables kept for walk-ins
  turn_minutes: the time at a table
  turns.from_party: the size of party
  turns.minutes: the time at a table

# So does a term.
terms:
  no_show: a no-show
  walk_in: walk-in

reasons:
  required:
    program: "{{.Field}} is required"
  not_one_of:
    program: "{{.Field}} must be {{.Choices}}"
  not_both:
    program: "give {{.Field}} or {{.Other}}, not both"
  out_of_range:
    program: "{{.Field}} must be from {{.Low}} to {{.High}}"
  amount_out_of_range:
    program: "{{.Field}} must be from {{.Low}} to {{.High}}"
  duration_out_of_range:
    program: "{{.Field}} must be from {{.Low}} to {{.High}}"
  too_long:
    program: "{{.Field}} may have at most {{.Most}} characters"
  too_many_entries:
    program: "{{.Field}} may have at most {{.Most}} entries"
  time_passed:
    program: "{{.Time}} has passed"
  day_passed:
    program: "{{.Day}} has passed"
