reasons:
  joins_mix_too_many_sizes:
    program: "{{.Field}} may use at most {{.Most}} table sizes in all, counting a size once in each join"
  wait_too_large:
    program: "the restaurant's joins and blocks give too many ways to seat this party in that range; send an earlier latest"
    people: "there are too many ways to seat this party in that range of times; choose a shorter one"
  venue_busy:
    program: "this venue has had its share of the cluster for the moment; nothing was done, so retry shortly"
    people: "this venue is very busy, so nothing was done; try again in a moment"
