reasons:
  card_asks_nobody:
    program: "card needs from_party, weekdays or dates; from_party 1 asks everyone"
    people: "say who gives a card: a size of party, weekdays or dates. A size of 1 asks everyone"
  table_sizes_count:
    program: '{{.Field}} needs 1 to {{.Most}} sizes, such as [{"seats": 4, "count": 8}]'
    people: "{{.Field}} needs 1 to {{.Most}} sizes"
  table_size_twice:
    program: "{{.Field}} lists the size {{.Seats}} twice; give it once, with the whole count"
  table_names_count:
    program: "{{.Field}} needs one name for each of the {{.Tables}} tables of size {{.Seats}}"
    people: "{{.Field}} must have one name for each table: there are {{.Tables}} of size {{.Seats}}"
  table_names_alike:
    program: "{{.Field}} has {{.One}} and {{.Other}}, which cannot be told apart; rename one"
    people: "{{.One}} and {{.Other}} in {{.Field}} cannot be told apart; rename one"
  turns_out_of_order:
    program: "{{.Field}} must be in ascending order of from_party"
    people: "{{.Field}} must go from the smallest party to the largest"
  join_sizes_count:
    program: "{{.Field}} needs the sizes of 2 to {{.Most}} tables"
  join_lacks_tables:
    program: "{{.Field}} needs more tables of size {{.Seats}} than the restaurant has"
  special_days_clash:
    program: "{{.Field}} from {{.First}} ends before it begins, or overlaps another"
    people: "the entry from {{.First}} in {{.Field}} ends before it begins, or overlaps another"
  not_table_size:
    program: "{{.Field}} must be one of the restaurant's table sizes"
  block_ends_first:
    program: "{{.Field}} must be after blocks.start"
    people: "{{.Field}} must be after the block's start"
  restaurant_outside_limits:
    program: "the restaurant is outside this build's limits"
