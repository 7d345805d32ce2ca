reasons:
  reservations_depend_on_it:
    program: "coming reservations depend on this, such as {{.Reservation}}; move or cancel them first"
