# For `promtool test rules`. Each test has series that must fire its alert, beside others that must not.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="ulak",instance="bad"}', values: 0x40}
      - {series: 'up{job="ulak",instance="good"}', values: 1x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakDown
        exp_alerts:
          - exp_labels: {job: ulak, instance: bad, severity: critical}
            exp_annotations: {summary: "Prometheus cannot reach the node"}
  - interval: 1m
    input_series:
      - {series: 'ulak_store_up{job="ulak",instance="bad"}', values: 1x40}
      - {series: 'ulak_store_up{job="ulak",instance="good"}', values: 1x40}
      - {series: 'ulak_commit_failures_total{job="ulak",instance="bad"}', values: 0+5x40}
      - {series: 'ulak_commit_failures_total{job="ulak",instance="good"}', values: 3x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakStoreFailing
        exp_alerts:
          - exp_labels: {job: ulak, instance: bad, severity: critical}
            exp_annotations: {summary: "The node cannot read or write its store"}
  - interval: 1m
    input_series:
      - {series: 'ulak_lease_valid{job="ulak",instance="bad"}', values: 0x40}
      - {series: 'ulak_lease_valid{job="ulak",instance="good"}', values: 1x28 0 1x10}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakNotSending
        exp_alerts:
          - exp_labels: {job: ulak, instance: bad, severity: critical}
            exp_annotations: {summary: "The node has no lease, so it sends nothing"}
  - interval: 1m
    input_series:
      - {series: 'ulak_unleased_lane_wait_seconds{job="ulak"}', values: 0+60x40}
      - {series: 'ulak_unleased_lane_wait_seconds{job="calm"}', values: 1x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakWorkUnclaimed
        exp_alerts:
          - exp_labels: {job: ulak, severity: critical}
            exp_annotations: {summary: "Deliveries are due and no node takes them"}
  - interval: 1m
    input_series:
      - {series: 'ulak_leases_total{job="ulak",instance="bad"}', values: 1+1x40}
      - {series: 'ulak_leases_total{job="ulak",instance="good"}', values: 1x25 2x15}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakLeasesLost
        exp_alerts:
          - exp_labels: {job: ulak, instance: bad, severity: warning}
            exp_annotations: {summary: "The node keeps losing its lease"}
  - interval: 1m
    input_series:
      - {series: 'ulak_commit_duration_seconds_bucket{job="ulak",le="0.25"}', values: 0+80x40}
      - {series: 'ulak_commit_duration_seconds_bucket{job="calm",le="0.25"}', values: 0+95x40}
      - {series: 'ulak_commit_duration_seconds_count{job="ulak"}', values: 0+100x40}
      - {series: 'ulak_commit_duration_seconds_count{job="calm"}', values: 0+100x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakCommitsSlow
        exp_alerts:
          - exp_labels: {job: ulak, severity: warning}
            exp_annotations: {summary: "More than a tenth of commits take over 250 ms"}
  - interval: 1m
    input_series:
      - {series: 'ulak_time_to_first_attempt_seconds_bucket{job="ulak",le="60.0"}', values: 0+30x40}
      - {series: 'ulak_time_to_first_attempt_seconds_bucket{job="calm",le="60.0"}', values: 0+90x40}
      - {series: 'ulak_time_to_first_attempt_seconds_count{job="ulak"}', values: 0+100x40}
      - {series: 'ulak_time_to_first_attempt_seconds_count{job="calm"}', values: 0+100x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakFirstAttemptsLate
        exp_alerts:
          - exp_labels: {job: ulak, severity: warning}
            exp_annotations: {summary: "Most deliveries wait over a minute for their first attempt"}
  - interval: 1m
    input_series:
      - {series: 'ulak_attempts_total{job="ulak",outcome="timeout"}', values: 0+90x40}
      - {series: 'ulak_attempts_total{job="calm",outcome="timeout"}', values: 0+2x40}
      - {series: 'ulak_attempts_total{job="ulak",outcome="success"}', values: 0+10x40}
      - {series: 'ulak_attempts_total{job="calm",outcome="success"}', values: 0+1x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakMostAttemptsFail
        exp_alerts:
          - exp_labels: {job: ulak, severity: warning}
            exp_annotations: {summary: "More than half of all attempts fail"}
  - interval: 1m
    input_series:
      - {series: 'ulak_attempts_total{job="ulak",outcome="signing"}', values: 0x25 1x15}
      - {series: 'ulak_attempts_total{job="calm",outcome="signing"}', values: 0x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakSigningFails
        exp_alerts:
          - exp_labels: {job: ulak, severity: critical}
            exp_annotations: {summary: "Requests cannot be signed"}
  - interval: 1m
    input_series:
      - {series: 'ulak_backlog_deliveries{job="ulak"}', values: 100000+5000x40}
      - {series: 'ulak_backlog_deliveries{job="calm"}', values: 900000-5000x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakBacklogGrowing
        exp_alerts:
          - exp_labels: {job: ulak, severity: warning}
            exp_annotations: {summary: "The backlog is large and still growing"}
  - interval: 1m
    input_series:
      - {series: 'ulak_outbox_lag_seconds{job="ulak"}', values: 0+60x40}
      - {series: 'ulak_outbox_lag_seconds{job="calm"}', values: 0x40}
      - {series: 'ulak_outbox_up{job="ulak"}', values: 1x40}
      - {series: 'ulak_outbox_up{job="calm"}', values: 1x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakOutboxBehind
        exp_alerts:
          - exp_labels: {job: ulak, severity: critical}
            exp_annotations: {summary: "Events wait in an outbox, or it cannot be reached"}
  - interval: 1m
    input_series:
      - {series: 'ulak_outbox_set_aside_rows{job="ulak"}', values: 2x40}
      - {series: 'ulak_outbox_set_aside_rows{job="calm"}', values: 0x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakOutboxRowsSetAside
        exp_alerts:
          - exp_labels: {job: ulak, severity: warning}
            exp_annotations: {summary: "Outbox rows or broker messages could not become events"}
  - interval: 1m
    input_series:
      - {series: 'ulak_source_up{job="ulak",instance="a",source="sqs"}', values: 0x28 1 0x10}
      - {series: 'ulak_source_up{job="ulak",instance="a",source="nats"}', values: 1x28 0 1x10}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakSourceDown
        exp_alerts:
          - exp_labels: {job: ulak, instance: a, source: sqs, severity: critical}
            exp_annotations: {summary: "The node cannot read a broker"}
  - interval: 1m
    input_series:
      - {series: 'ulak_source_backlog_messages{job="ulak",source="stuck"}', values: 3x40}
      - {series: 'ulak_source_messages_total{job="ulak",source="stuck"}', values: 500x40}
      - {series: 'ulak_source_backlog_messages{job="ulak",source="slow"}', values: 9000x40}
      - {series: 'ulak_source_messages_total{job="ulak",source="slow"}', values: 0+6000x40}
      - {series: 'ulak_source_backlog_messages{job="ulak",source="busy",instance="a"}', values: 9000x40}
      - {series: 'ulak_source_backlog_messages{job="ulak",source="busy",instance="b"}', values: 9000x40}
      - {series: 'ulak_source_messages_total{job="ulak",source="busy",instance="a"}', values: 0+6000x40}
      - {series: 'ulak_source_messages_total{job="ulak",source="busy",instance="b"}', values: 0+6000x40}
      - {series: 'ulak_source_backlog_messages{job="ulak",source="idle"}', values: 0x40}
      - {series: 'ulak_source_messages_total{job="ulak",source="idle"}', values: 500x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: UlakSourceBehind
        exp_alerts:
          - exp_labels: {job: ulak, source: stuck, severity: critical}
            exp_annotations: {summary: "More than a minute's work waits in a broker"}
          - exp_labels: {job: ulak, source: slow, severity: critical}
            exp_annotations: {summary: "More than a minute's work waits in a broker"}
