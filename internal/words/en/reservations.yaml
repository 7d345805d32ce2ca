reasons:
  wrong_status_for_action:
    program: "{{.Action}} is not possible for a reservation that is {{.Status}}"
    people: "that is not possible for a booking that is {{.Status}}"
  reservation_id_taken:
    program: "a reservation has this ID already; choose another"
  waitlist_full:
    program: "{{.Parties}} parties are waiting already"
  waiting_has_no_terms:
    program: "a party on the waitlist has no terms to replace"
    people: "a party on the waitlist has no table to change"
  needs_new_terms:
    program: "a reservation needs new terms to take inventory again"
    people: "this booking no longer holds its table or room; make a new booking"
