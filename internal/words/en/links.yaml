reasons:
  link_expired:
    program: "this link expired {{.Days}} days after the booking's end; sign in with the booking's phone or email, or ask the venue"
    people: "a link works until {{.Days}} after the visit; to see this booking, sign in with its phone or email, or ask the venue"
  link_withdrawn:
    program: "the token that fetched this link has been revoked or has expired; fetch another, or sign in with the booking's phone or email"
    people: "whoever gave you this link no longer has access; your booking is not affected, so sign in with its phone or email, or ask the venue for a new link"
