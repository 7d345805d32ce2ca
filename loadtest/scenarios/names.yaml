# The peak rate of searches by misspelt name.
scenarios:
  search:
    executor: constant-vus
    exec: name-search
    vus: 64
    duration: 30s
thresholds:
  errors: ["count==0"]
