# Run with: promtool test rules alerts_test.yml
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="maitred", instance="n1"}', values: 1 0x20}
    alert_rule_test:
      - {alertname: MaitredNodeDown, eval_time: 0m}
      - alertname: MaitredNodeDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: maitred, instance: n1, severity: warning}
            exp_annotations: {summary: "n1 does not answer.", runbook: "docs/operating.md#replace-a-node"}
  - interval: 1m
    input_series:
      - {series: 'maitred_raft_is_leader{job="maitred", instance="n1"}', values: 1 0x20}
    alert_rule_test:
      - {alertname: MaitredNoLeader, eval_time: 0m}
      - alertname: MaitredNoLeader
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: maitred, severity: critical}
            exp_annotations: {summary: "The cluster has no leader, and takes no bookings.", runbook: "docs/operating.md#status"}
  - interval: 1m
    input_series:
      - {series: 'maitred_ready{job="maitred", instance="n1"}', values: 1 0x20}
    alert_rule_test:
      - {alertname: MaitredNodeUnready, eval_time: 0m}
      - alertname: MaitredNodeUnready
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: maitred, instance: n1, severity: warning}
            exp_annotations: {summary: "n1 is behind or out of touch.", runbook: "docs/operating.md#status"}
  - interval: 1m
    input_series:
      - {series: 'maitred_raft_leader_changes_total{job="maitred", instance="n1"}', values: 0+1x20}
    alert_rule_test:
      - {alertname: MaitredLeaderFlapping, eval_time: 0m}
      - alertname: MaitredLeaderFlapping
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: maitred, severity: warning}
            exp_annotations: {summary: "The leader keeps changing. Check the network, the disks and the CPU.", runbook: "docs/operating.md#sizing"}
  - interval: 1m
    input_series:
      - {series: 'maitred_clock_confirmed{job="maitred", instance="n1"}', values: 1 0x20}
    alert_rule_test:
      - {alertname: MaitredClockSkew, eval_time: 0m}
      - alertname: MaitredClockSkew
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: maitred, instance: n1, severity: warning}
            exp_annotations: {summary: "The clock of n1 is not confirmed by a majority.", runbook: "docs/operating.md#clocks"}
  - interval: 1m
    input_series:
      - {series: 'maitred_replica_differs{job="maitred", instance="n1"}', values: 0 1x20}
    alert_rule_test:
      - {alertname: MaitredReplicaDiffers, eval_time: 0m}
      - alertname: MaitredReplicaDiffers
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: maitred, instance: n1, severity: critical}
            exp_annotations: {summary: "n1 differs from the majority and has stopped serving.", runbook: "docs/operating.md#verify"}
  - interval: 1m
    input_series:
      - {series: 'maitred_verifications_total{job="maitred", instance="n1", result="failed"}', values: 0 0 1x20}
    alert_rule_test:
      - {alertname: MaitredVerificationFailed, eval_time: 0m}
      - alertname: MaitredVerificationFailed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: maitred, severity: critical}
            exp_annotations: {summary: "Verification found replicas or counters that differ.", runbook: "docs/operating.md#verify"}
  - interval: 1m
    input_series:
      - {series: 'maitred_disk_full{job="maitred", instance="n1"}', values: 0 1x20}
    alert_rule_test:
      - {alertname: MaitredDiskFull, eval_time: 0m}
      - alertname: MaitredDiskFull
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: maitred, instance: n1, severity: critical}
            exp_annotations: {summary: "The disk of n1 is nearly full.", runbook: "docs/operating.md#a-full-disk"}
  - interval: 1m
    input_series:
      - {series: 'maitred_disk_free_bytes{job="maitred", instance="n1"}', values: 9000000000 3000000000x20}
      - {series: 'maitred_disk_state_bytes{job="maitred", instance="n1"}', values: 1000000000x21}
    alert_rule_test:
      - {alertname: MaitredDiskLow, eval_time: 0m}
      - alertname: MaitredDiskLow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: maitred, instance: n1, severity: warning}
            exp_annotations: {summary: "n1 is running out of room for a snapshot or a compaction.", runbook: "docs/operating.md#a-full-disk"}
  - interval: 1m
    input_series:
      - {series: 'maitred_raft_log_write_seconds_bucket{job="maitred", instance="n1", le="0.128"}', values: 0x20}
      - {series: 'maitred_raft_log_write_seconds_bucket{job="maitred", instance="n1", le="+Inf"}', values: 0+600x20}
    alert_rule_test:
      - {alertname: MaitredSlowDisk, eval_time: 0m}
      - alertname: MaitredSlowDisk
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: maitred, instance: n1, severity: warning}
            exp_annotations: {summary: "Synced writes on n1 take over 100 ms.", runbook: "docs/operating.md#sizing"}
  - interval: 1m
    input_series:
      - {series: 'maitred_backup_due_timestamp_seconds{job="maitred", instance="n1"}', values: 60x70}
    alert_rule_test:
      - {alertname: MaitredBackupOverdue, eval_time: 0m}
      - alertname: MaitredBackupOverdue
        eval_time: 65m
        exp_alerts:
          - exp_labels: {job: maitred, instance: n1, severity: warning}
            exp_annotations: {summary: "The scheduled backup of n1 is an hour late.", runbook: "docs/operating.md#back-up"}
  - interval: 1m
    input_series:
      - {series: 'maitred_journal_failing{job="maitred", instance="n1", place="bucket"}', values: 0 1x20}
      - {series: 'maitred_scrub_due_timestamp_seconds{job="maitred", instance="n1"}', values: 60x20}
      - {series: 'maitred_scrub_due_timestamp_seconds{job="maitred", instance="n2"}', values: 0x20}
    alert_rule_test:
      - {alertname: MaitredJournalFailing, eval_time: 3m}
      - alertname: MaitredJournalFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: maitred, instance: n1, place: bucket, severity: warning}
            exp_annotations: {summary: "n1 cannot write the journal to its bucket.", runbook: "docs/operating.md#the-journal"}
      - {alertname: MaitredScrubOverdue, eval_time: 10m}
      - alertname: MaitredScrubOverdue
        eval_time: 18m
        exp_alerts:
          - exp_labels: {job: maitred, instance: n1, severity: warning}
            exp_annotations: {summary: "Erased guests are still in the files of n1.", runbook: "docs/security.md#when-the-bytes-go"}
  - interval: 1m
    input_series:
      - {series: 'maitred_http_requests_total{job="maitred", instance="n1", route="POST /v1/reservations", status="5xx"}', values: 0+10x20}
      - {series: 'maitred_http_requests_total{job="maitred", instance="n1", route="POST /v1/reservations", status="2xx"}', values: 0+100x20}
    alert_rule_test:
      - {alertname: MaitredRequestsFailing, eval_time: 0m}
      - alertname: MaitredRequestsFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: maitred, severity: critical}
            exp_annotations: {summary: "More than one request in 200 fails.", runbook: "docs/operating.md#overload"}
  - interval: 1m
    input_series:
      - {series: 'maitred_outbox_paused{job="maitred", instance="n1"}', values: 0 1x40}
    alert_rule_test:
      - {alertname: MaitredOutboxPaused, eval_time: 0m}
      - alertname: MaitredOutboxPaused
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: maitred, severity: critical}
            exp_annotations: {summary: "No message, payment or event leaves the cluster until the outbox is resumed.", runbook: "docs/messages.md#after-a-restore"}
  - interval: 1m
    input_series:
      - {series: 'maitred_outbox_overdue_seconds{job="maitred", instance="n1", channel="text"}', values: 0+60x40}
    alert_rule_test:
      - {alertname: MaitredOutboxStalled, eval_time: 0m}
      - alertname: MaitredOutboxStalled
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: maitred, channel: text, severity: critical}
            exp_annotations: {summary: "Entries for text are due and not being tried. Check the leader's settings.", runbook: "docs/messages.md#the-outbox"}
  - interval: 1m
    input_series:
      - {series: 'maitred_outbox_attempts_total{job="maitred", instance="n1", channel="mail", verdict="retry"}', values: 0+5x40}
    alert_rule_test:
      - {alertname: MaitredProviderFailing, eval_time: 0m}
      - alertname: MaitredProviderFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: maitred, channel: mail, severity: warning}
            exp_annotations: {summary: "Most attempts at mail fail.", runbook: "docs/messages.md#the-outbox"}
  - interval: 1m
    input_series:
      - {series: 'maitred_outbox_entries{job="maitred", instance="n1", channel="stripe", status="failed"}', values: 0 1x40}
    alert_rule_test:
      - {alertname: MaitredPaymentFailed, eval_time: 0m}
      - alertname: MaitredPaymentFailed
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: maitred, severity: critical}
            exp_annotations: {summary: "A checkout, fee or refund has failed, and waits for an operator.", runbook: "docs/messages.md#the-outbox"}
  - interval: 1m
    input_series:
      - {series: 'maitred_outbox_entries{job="maitred", instance="n1", channel="text", status="failed"}', values: 0+1x40}
    alert_rule_test:
      - {alertname: MaitredMessagesFailing, eval_time: 0m}
      - alertname: MaitredMessagesFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: maitred, channel: text, severity: warning}
            exp_annotations: {summary: "Over ten messages by text have failed permanently within an hour.", runbook: "docs/messages.md#the-outbox"}
  - interval: 1m
    input_series:
      - {series: 'maitred_sink_lag_seconds{job="maitred", instance="n1", kind="webhook"}', values: 0+60x40}
    alert_rule_test:
      - {alertname: MaitredSinkBehind, eval_time: 0m}
      - alertname: MaitredSinkBehind
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: maitred, kind: webhook, severity: warning}
            exp_annotations: {summary: "A webhook sink is over 15 minutes behind.", runbook: "docs/events.md#a-sink-that-fails"}
  - interval: 1m
    input_series:
      - {series: 'maitred_sink_lag_seconds{job="maitred", instance="n1", kind="kafka"}', values: 604000+60x40}
    alert_rule_test:
      - {alertname: MaitredSinkDead, eval_time: 0m}
      - alertname: MaitredSinkDead
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: maitred, kind: kafka, severity: critical}
            exp_annotations: {summary: "A kafka sink keeps the state growing, and misses events once it is 30 days behind.", runbook: "docs/events.md#a-sink-that-fails"}
  - interval: 1m
    input_series:
      - {series: 'maitred_sink_missed_events{job="maitred", instance="n1", kind="kafka"}', values: 0 3x40}
    alert_rule_test:
      - {alertname: MaitredSinkMissedEvents, eval_time: 0m}
      - alertname: MaitredSinkMissedEvents
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: maitred, kind: kafka, severity: critical}
            exp_annotations: {summary: "Events were dropped before a kafka sink took them.", runbook: "docs/events.md#a-sink-that-fails"}
  - interval: 1m
    input_series:
      - {series: 'maitred_history_failures_total{job="maitred", instance="n1"}', values: 0+1x40}
    alert_rule_test:
      - {alertname: MaitredHistoryStuck, eval_time: 0m}
      - alertname: MaitredHistoryStuck
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: maitred, severity: warning}
            exp_annotations: {summary: "History cannot move to the bucket, so the state grows.", runbook: "docs/history.md#when-the-bucket-is-down"}
  - interval: 1m
    input_series:
      - {series: 'maitred_zone_rules_info{job="maitred", instance="n1", version="2026f"}', values: 1x400}
      - {series: 'maitred_zone_rules_info{job="maitred", instance="n2", version="2027a"}', values: 1x400}
      - {series: 'maitred_zone_rules_info{job="maitred-eu", instance="n1", version="2027a"}', values: 1x400}
      - {series: 'maitred_zone_rules_info{job="maitred-eu", instance="n2", version="2027a"}', values: 1x400}
    alert_rule_test:
      - {alertname: MaitredZoneRulesDiffer, eval_time: 5h}
      - alertname: MaitredZoneRulesDiffer
        eval_time: 6h30m
        exp_alerts:
          - exp_labels: {job: maitred, severity: warning}
            exp_annotations: {summary: "The nodes have different time zone rules.", runbook: "docs/time-zones.md#which-rules-a-node-has"}
  # A test's time is January 1970.
  - interval: 1m
    input_series:
      - {series: 'maitred_zone_rules_year{job="maitred", instance="n1"}', values: 1969x5}
      - {series: 'maitred_zone_rules_year{job="maitred", instance="n2"}', values: 1968x5}
    alert_rule_test:
      - alertname: MaitredZoneRulesOld
        eval_time: 1m
        exp_alerts:
          - exp_labels: {job: maitred, instance: n2, severity: warning}
            exp_annotations: {summary: "The time zone rules of n2 are from 1968.", runbook: "docs/time-zones.md#which-rules-a-node-has"}
