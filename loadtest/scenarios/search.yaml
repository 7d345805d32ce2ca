# The peak rate of searches.
scenarios:
  search:
    executor: constant-vus
    exec: search
    vus: 64
    duration: 30s
thresholds:
  errors: ["count==0"]
