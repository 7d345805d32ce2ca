# The peak rate of bookings.
scenarios:
  booking:
    executor: constant-vus
    exec: booking
    vus: 512
    duration: 30s
thresholds:
  errors: ["count==0"]
