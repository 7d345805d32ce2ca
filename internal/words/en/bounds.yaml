reasons:
  joins_mix_too_many_sizes:
    program: "{{.Field}} may use at most {{.Most}} table sizes in all, counting a size once in each join"
  wait_too_large:
    program: "the restaurant's joins and blocks give too many ways to seat this party in that range; send an earlier latest"
    people: "there are too many ways to seat this party in that range of times; choose a shorter one"
  venue_busy:
    program: "this venue has had its share of the cluster for the moment; retry shortly"
    people: "this venue is very busy; try again in a moment"
  command_too_large:
    program: "with this venue's rules, the write would take more than {{.KiB}} KiB; name the tables, or simplify its joins and blocks"
    people: "this venue's rules give too many ways to do that; choose the tables, or simplify its joins and blocks"
  history_too_long:
    program: "this reservation has had {{.Most}} changes, which is the most; it can still be cancelled or completed"
  import_unfinished:
    program: "there was time only for the first {{.Stays}} stays; send the same request again for the rest"
