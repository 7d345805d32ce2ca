# An ordinary day. A cancel or a change books first, so its duration is that of two writes.
scenarios:
  search:
    executor: constant-arrival-rate
    exec: search
    rate: 2000
    duration: 1m
    maxVUs: 256
  name:
    executor: constant-arrival-rate
    exec: name-search
    rate: 200
    duration: 1m
    maxVUs: 64
  booking:
    executor: constant-arrival-rate
    exec: booking
    rate: 30
    duration: 1m
    maxVUs: 64
  cancel:
    executor: constant-arrival-rate
    exec: cancel
    rate: 6
    duration: 1m
    maxVUs: 32
  change:
    executor: constant-arrival-rate
    exec: change
    rate: 6
    duration: 1m
    maxVUs: 32
  walk-in:
    executor: constant-arrival-rate
    exec: walk-in
    rate: 10
    duration: 1m
    maxVUs: 32
thresholds:
  search_duration: ["p(99)<10"]
  name_duration: ["p(99)<10"]
  booking_duration: ["p(99)<25"]
  cancel_duration: ["p(99)<50"]
  change_duration: ["p(99)<50"]
  walk-in_duration: ["p(99)<25"]
  dropped_iterations: ["count==0"]
  errors: ["count==0"]
