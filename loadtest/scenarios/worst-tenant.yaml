# The busy hour, beside three venues that are at every limit and send the costliest requests without a pause.
# It needs a throwaway cluster. A tenant that is told to slow down, or times out, counts as refused, not as an error.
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
  restaurant:
    executor: constant-vus
    exec: largest-restaurant
    vus: 8
    duration: 30s
  waitlist:
    executor: constant-vus
    exec: longest-waitlist
    vus: 8
    duration: 30s
  hotel:
    executor: constant-vus
    exec: largest-hotel
    vus: 8
    duration: 30s
thresholds:
  booking_duration: ["p(99)<=25"]
  dropped_iterations: ["count==0"]
  errors: ["count==0"]
