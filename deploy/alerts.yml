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
          summary: "The cluster has no leader, and takes no bookings."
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
      - alert: MaitredZoneRulesDiffer
        expr: count by (job) (count by (job, version) (maitred_zone_rules_info)) > 1
        for: 6h
        labels: {severity: warning}
        annotations:
          summary: "The nodes have different time zone rules."
          runbook: docs/time-zones.md#which-rules-a-node-has
      - alert: MaitredZoneRulesOld
        # This fires from July of the year after the release.
        expr: maitred_zone_rules_year < scalar(year() + (month() - 1) / 12 - 1.49)
        labels: {severity: warning}
        annotations:
          summary: "The time zone rules of {{ $labels.instance }} are from {{ $value }}."
          runbook: docs/time-zones.md#which-rules-a-node-has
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
          summary: "The disk of {{ $labels.instance }} is nearly full."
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
      - alert: MaitredJournalFailing
        expr: maitred_journal_failing == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot write the journal to its {{ $labels.place }}."
          runbook: docs/operating.md#the-journal
      - alert: MaitredScrubOverdue
        expr: time() - (maitred_scrub_due_timestamp_seconds > 0) > 900
        labels: {severity: warning}
        annotations:
          summary: "Erased guests are still in the files of {{ $labels.instance }}."
          runbook: docs/security.md#when-the-bytes-go
      - alert: MaitredRequestsFailing
        expr: >
          sum by (job) (rate(maitred_http_requests_total{status="5xx", route=~".* /v1/.*"}[5m]))
          / sum by (job) (rate(maitred_http_requests_total{route=~".* /v1/.*"}[5m])) > 0.005
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "More than one request in 200 fails."
          runbook: docs/operating.md#overload
      - alert: MaitredOutboxPaused
        expr: max by (job) (maitred_outbox_paused) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "No message, payment or event leaves the cluster until the outbox is resumed."
          runbook: docs/messages.md#after-a-restore
      - alert: MaitredOutboxStalled
        expr: min by (job, channel) (maitred_outbox_overdue_seconds) > 300
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Entries for {{ $labels.channel }} are due and not being tried. Check the leader's settings."
          runbook: docs/messages.md#the-outbox
      - alert: MaitredProviderFailing
        expr: >
          sum by (job, channel) (increase(maitred_outbox_attempts_total{verdict="retry"}[15m]))
          / sum by (job, channel) (increase(maitred_outbox_attempts_total[15m])) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Most attempts at {{ $labels.channel }} fail."
          runbook: docs/messages.md#the-outbox
      - alert: MaitredPaymentFailed
        expr: max by (job) (maitred_outbox_entries{channel="stripe", status="failed"}) > 0
        labels: {severity: critical}
        annotations:
          summary: "A checkout, fee or refund has failed, and waits for an operator."
          runbook: docs/messages.md#the-outbox
      - alert: MaitredMessagesFailing
        expr: max by (job, channel) (delta(maitred_outbox_entries{channel!="stripe", status="failed"}[1h])) > 10
        labels: {severity: warning}
        annotations:
          summary: "Over ten messages by {{ $labels.channel }} have failed permanently within an hour."
          runbook: docs/messages.md#the-outbox
      - alert: MaitredSinkBehind
        expr: max by (job, kind) (maitred_sink_lag_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A {{ $labels.kind }} sink is over 15 minutes behind."
          runbook: docs/events.md#a-sink-that-fails
      - alert: MaitredSinkDead
        expr: max by (job, kind) (maitred_sink_lag_seconds) > 7 * 86400
        labels: {severity: critical}
        annotations:
          summary: "A {{ $labels.kind }} sink keeps the state growing, and misses events once it is 30 days behind."
          runbook: docs/events.md#a-sink-that-fails
      - alert: MaitredSinkMissedEvents
        expr: max by (job, kind) (maitred_sink_missed_events) > 0
        labels: {severity: critical}
        annotations:
          summary: "Events were dropped before a {{ $labels.kind }} sink took them."
          runbook: docs/events.md#a-sink-that-fails
      - alert: MaitredHistoryStuck
        expr: sum by (job) (increase(maitred_history_failures_total[1h])) > 10
        labels: {severity: warning}
        annotations:
          summary: "History cannot move to the bucket, so the state grows."
          runbook: docs/history.md#when-the-bucket-is-down
