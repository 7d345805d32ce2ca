# The peak rate of stays.
scenarios:
  booking:
    executor: constant-vus
    exec: stay
    vus: 64
    duration: 30s
thresholds:
  errors: ["count==0"]
