# The busiest hour of a day: a hundred searches for each booking.
scenarios:
  search:
    executor: constant-arrival-rate
    exec: search
    rate: 5000
    duration: 30s
    maxVUs: 256
  booking:
    executor: constant-arrival-rate
    exec: booking
    rate: 50
    duration: 30s
    maxVUs: 256
thresholds:
  search_duration: ["p(99)<10"]
  booking_duration: ["p(99)<25"]
  follower_visibility: ["p(99)<150"]
  dropped_iterations: ["count==0"]
  errors: ["count==0"]
