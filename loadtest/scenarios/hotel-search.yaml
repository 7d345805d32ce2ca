# The peak rate of searches for a hotel near a place.
scenarios:
  search:
    executor: constant-vus
    exec: hotel-search
    vus: 64
    duration: 30s
thresholds:
  errors: ["count==0"]
