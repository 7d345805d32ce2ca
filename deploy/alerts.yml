# Prometheus alert rules. Give each cluster a job of its own, with a name that starts with maitred.
groups:
  - name: maitred
    rules:
      - alert: MaitredNodeDown
        expr: up{job=~"maitred.*"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          runbook: docs/operating.md#replace-a-node
      - alert: MaitredNoLeader
        expr: max by (job) (maitred_raft_is_leader) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The cluster takes no bookings, for want of a leader."
          runbook: docs/operating.md#status
      - alert: MaitredNodeUnready
        expr: maitred_ready == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is behind or out of touch."
          runbook: docs/operating.md#status
      - alert: MaitredLeaderFlapping
        expr: max by (job) (increase(maitred_raft_leader_changes_total[15m])) > 6
        labels: {severity: warning}
        annotations:
          summary: "The leader keeps changing. Check the network, the disks and the CPU."
          runbook: docs/operating.md#sizing
      - alert: MaitredClockSkew
        expr: maitred_clock_confirmed == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The clock of {{ $labels.instance }} is not confirmed by a majority."
          runbook: docs/operating.md#clocks
      - alert: MaitredReplicaDiffers
        expr: maitred_replica_differs == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} differs from the majority and has stopped serving."
          runbook: docs/operating.md#verify
      - alert: MaitredVerificationFailed
        expr: sum by (job) (increase(maitred_verifications_total{result="failed"}[2h])) > 0
        labels: {severity: critical}
        annotations:
          summary: "Verification found replicas or counters that differ."
          runbook: docs/operating.md#verify
      - alert: MaitredDiskFull
        expr: maitred_disk_full == 1
        labels: {severity: critical}
        annotations:
          summary: "The disk of {{ $labels.instance }} is too full for new bookings."
          runbook: docs/operating.md#a-full-disk
      - alert: MaitredDiskLow
        expr: maitred_disk_free_bytes < 2 * maitred_disk_state_bytes + 2^31
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is running out of room for a snapshot or a compaction."
          runbook: docs/operating.md#a-full-disk
      - alert: MaitredSlowDisk
        expr: histogram_quantile(0.99, rate(maitred_raft_log_write_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Synced writes on {{ $labels.instance }} take over 100 ms."
          runbook: docs/operating.md#sizing
      - alert: MaitredBackupOverdue
        expr: time() - (maitred_backup_due_timestamp_seconds > 0) > 3600
        labels: {severity: warning}
        annotations:
          summary: "The scheduled backup of {{ $labels.instance }} is an hour late."
          runbook: docs/operating.md#back-up
      - alert: MaitredRequestsFailing
        expr: >
          sum by (job) (rate(maitred_http_requests_total{status="5xx", route=~".* /v1/.*"}[5m]))
          / sum by (job) (rate(maitred_http_requests_total{route=~".* /v1/.*"}[5m])) > 0.005
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "More than one request in 200 fails."
          runbook: docs/operating.md#overload
