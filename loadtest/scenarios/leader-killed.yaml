# The busy hour, with the leader killed a third of the way through. It stays down.
killLeaderAt: 10s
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
    maxVUs: 512
thresholds:
  search_duration: ["p(99)<50"]
  booking_duration: ["max<5000"]
  leader_changes: ["count>0"]
  dropped_iterations: ["count==0"]
  errors: ["count==0"]
