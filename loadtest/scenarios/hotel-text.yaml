# Searches for a hotel by its misspelt name.
scenarios:
  search:
    executor: constant-arrival-rate
    exec: hotel-name-search
    rate: 2000
    duration: 30s
    maxVUs: 256
thresholds:
  search_duration: ["p(99)<10"]
  dropped_iterations: ["count==0"]
  errors: ["count==0"]
