# The busy hour's mix at a rising rate, until the thresholds no longer hold.
findHighestRate: true
scenarios:
  search:
    executor: ramping-arrival-rate
    exec: search
    startRate: 2000
    stages:
      - {target: 100000, duration: 3m}
    maxVUs: 256
  booking:
    executor: ramping-arrival-rate
    exec: booking
    startRate: 20
    stages:
      - {target: 1000, duration: 3m}
    maxVUs: 256
thresholds:
  search_duration: ["p(99)<10"]
  booking_duration: ["p(99)<25"]
  dropped_iterations: ["count==0"]
  errors: ["count==0"]
