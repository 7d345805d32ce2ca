# Guests look for hotels by place and by name, and some of them book.
scenarios:
  search:
    executor: constant-arrival-rate
    exec: hotel-search
    rate: 2000
    duration: 30s
    maxVUs: 256
  name:
    executor: constant-arrival-rate
    exec: hotel-name-search
    rate: 500
    duration: 30s
    maxVUs: 64
  booking:
    executor: constant-arrival-rate
    exec: stay
    rate: 25
    duration: 30s
    maxVUs: 64
thresholds:
  search_duration: ["p(99)<10"]
  name_duration: ["p(99)<10"]
  booking_duration: ["p(99)<25"]
  dropped_iterations: ["count==0"]
  errors: ["count==0"]
