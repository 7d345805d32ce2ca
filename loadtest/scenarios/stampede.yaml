# Everybody wants one restaurant on one evening. Nearly all of them are refused.
scenarios:
  booking:
    executor: constant-vus
    exec: stampede
    vus: 512
    duration: 30s
thresholds:
  errors: ["count==0"]
