reasons:
  reservations_depend_on_it:
    program: "coming reservations depend on this, such as {{.Reservation}}; move or cancel them first"
  unknown_venue_kind:
    program: "the venue is of a kind that this node does not know"
