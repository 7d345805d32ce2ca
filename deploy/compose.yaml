# Three nodes on one machine, at http://127.0.0.1:8400 to 8402. See docs/installing.md.
name: maitred

x-node: &node
  build: {context: .., dockerfile: deploy/Dockerfile}
  # The ports are published on loopback alone, which is why HTTP may be plain.
  entrypoint: >-
    /usr/bin/maitred serve --dir /var/lib/maitred/data --http :8400 --plain-http
    --raft-listen :8500 --peers n1=n1:8500,n2=n2:8500,n3=n3:8500
  environment:
    MAITRED_CLUSTER_SECRET: ${MAITRED_CLUSTER_SECRET:?set it to the output of openssl rand -hex 24}
    MAITRED_ADMIN_TOKEN: ${MAITRED_ADMIN_TOKEN:?set it to the output of openssl rand -hex 24}
  restart: unless-stopped
  stop_grace_period: 1m

services:
  n1:
    <<: *node
    command: --id n1 --raft n1:8500
    ports: ["127.0.0.1:8400:8400"]
    volumes: ["n1:/var/lib/maitred"]
  n2:
    <<: *node
    command: --id n2 --raft n2:8500
    ports: ["127.0.0.1:8401:8400"]
    volumes: ["n2:/var/lib/maitred"]
  n3:
    <<: *node
    command: --id n3 --raft n3:8500
    ports: ["127.0.0.1:8402:8400"]
    volumes: ["n3:/var/lib/maitred"]

volumes:
  n1:
  n2:
  n3:
