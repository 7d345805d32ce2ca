reasons:
  cursor_dropped:
    program: "events after this cursor have been dropped, since the feed keeps {{.Kept}} days; read what you need again, and follow the feed without a cursor"
    people: "the feed keeps {{.Kept}}, and those events are older; reload the page"
  cursor_foreign:
    program: "this cursor is from another cluster, or from beyond the backup that this one was restored from; read what you need again, and follow the feed without a cursor"
    people: "this page is out of date; reload it"
  outbox_entry_gone:
    program: "the outbox has no such entry; it may have been delivered"
  discard_needs_failure:
    program: "only an entry that has failed can be discarded"
  message_not_kept:
    program: "this message's words are not kept; the guest must ask for it again"
  no_such_sink:
    program: "there is no such sink; GET /v1/sinks lists them"
    people: "there is no such sink"
  too_many_webhooks:
    program: "a cluster may have {{.Most}} webhooks; remove one first"
