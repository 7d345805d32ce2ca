reasons:
  imported_id_taken:
    program: "{{.ID}} is another stay, with another hotel, room or dates; give this one a new ID, or change that reservation"
  ends_too_far_ahead:
    program: "end_date is more than {{.Most}} days ahead"
    people: "check-out is more than {{.Most}} ahead"
  status_before_start:
    program: "a stay cannot be {{.Status}} before its start_date; correct one of them"
    people: "a stay cannot be {{.Status}} before its check-in; correct one of them"
  completed_before_end:
    program: "a stay cannot be completed before its end_date; correct one of them"
    people: "a stay cannot be completed before its check-out; correct one of them"
  cancelled_before_booked:
    program: "cancelled_on is before booked_on"
    people: "the stay was cancelled before it was booked"
  stays_count:
    program: "stays must have 1 to {{.Most}} entries"
