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
  node_unavailable:
    program: "{{.Cause}}"
    guest: "we cannot answer just now; try again"
    staff: "this node cannot do that now: {{.Cause}}"
  profile_in_progress:
    program: "this node is already taking a CPU profile; retry when that ends"
  no_such_profile:
    program: "the profiles are cpu, heap, allocs and goroutine"
  no_leader_reachable:
    program: "the cluster has no leader that this node can reach; retry with the same key"
    people: "we cannot save anything just now; try again"
  node_behind:
    program: "this node is behind; retry with the same key"
    people: "we cannot answer just now; try again"
  node_lacks_zone:
    program: "this node lacks the venue's time zone; upgrade it"
  state_unreadable:
    program: "this node cannot read its state"
  no_leader_in_touch:
    program: "this node is not in touch with a leader; retry, or ask for consistency=stale"
    people: "we cannot answer just now; try again"
  index_not_reached:
    program: "this node has not reached index {{.Index}}; retry, or ask another node"
    people: "we cannot answer just now; try again"
  too_stale:
    program: "this node's copy is older than max_stale ({{.Most}}); ask another node, or allow more"
    people: "we cannot answer just now; try again"
  contended:
    program: "other writes kept changing the same thing; nothing was written, so retry"
    people: "others kept changing the same thing, so nothing was saved; try again"
  too_many_writes:
    program: "too many writes are waiting; retry with the same key"
    people: "we are very busy; try again"
  outcome_unknown:
    program: "the outcome of this write is unknown; retry with the same key"
    people: "we cannot tell whether that was saved; it is safe to try again"
  disk_full:
    program: "the cluster's disk is nearly full, so it takes nothing new; reads and cancellations go on"
    people: "we cannot take anything new just now. Existing bookings are safe, and can still be cancelled"
  archive_unreadable:
    program: "this needs past reservations from the archive's bucket, which cannot be read now; retry, or tell the operator"
    people: "past bookings cannot be read just now; try again"
  no_such_node:
    program: "the cluster has no node {{.Name}}"
  would_lose_quorum:
    program: "without {{.Node}}, too few voters would be up to form a majority: bring back or remove the nodes that are down, or add one, first"
