# Hours of steady load, to show what creeps up. No election should happen.
scenarios:
  search:
    executor: constant-arrival-rate
    exec: search
    rate: 2500
    duration: 2h
    maxVUs: 256
  booking:
    executor: constant-arrival-rate
    exec: booking
    rate: 40
    duration: 2h
    maxVUs: 256
  cancel:
    executor: constant-arrival-rate
    exec: cancel
    rate: 10
    duration: 2h
    maxVUs: 64
thresholds:
  search_duration: ["p(99)<10"]
  booking_duration: ["p(99)<25"]
  cancel_duration: ["p(99)<50"]
  leader_changes: ["count==0"]
  dropped_iterations: ["count==0"]
  errors: ["count==0"]
