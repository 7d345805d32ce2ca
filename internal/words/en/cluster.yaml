reasons:
  needs_cluster_version:
    program: "this needs cluster version {{.Version}}; upgrade every node first"
    people: "this cannot be done until the service's upgrade is finished; try again later"
  incomplete_command:
    program: "the command is incomplete"
  erasure_out_of_range:
    program: "the erasure is out of range"
  terms_out_of_range:
    program: "the terms are out of range"
  wait_out_of_range:
    program: "the wait is out of range"
  key_reused:
    program: "this key was used for a different request; use a new key"
    people: "this form has been sent before with other answers. Reload the page to see what was saved"
    guest: "this form has been sent before with other answers. Check your bookings before you send it again"
