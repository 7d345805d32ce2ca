reasons:
  reservations_depend_on_it:
    program: "coming reservations depend on this, such as {{.Reservation}}; move or cancel them first"
  unknown_venue_kind:
    program: "the venue is of a kind that this node does not know"
  no_such_venue:
    program: "there is no venue with this ID"
  no_such_venue_of_kind:
    program: "there is no {{.Kind}} with this ID"
  rules_unusable:
    program: "this node cannot use the venue's rules ({{.Cause}}); upgrade it"
    people: "this venue cannot be served until the service is upgraded"
  deleted_venue_id:
    program: "a deleted venue had this ID, and IDs are not given out again; choose another"
  venue_id_taken:
    program: "a {{.Kind}} has this ID already; choose another"
  venue_too_large:
    program: "a venue with all its rules may take at most {{.KiB}} KiB; remove some"
  id_cannot_change:
    program: "id cannot be changed; leave it out, or give the one in the address"
    people: "the ID cannot be changed"
