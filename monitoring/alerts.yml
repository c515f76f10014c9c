# docs/monitoring.md says what to do about each alert.
groups:
  - name: ulak
    rules:
      - alert: UlakDown
        expr: up{job="ulak"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "Prometheus cannot reach the node"}
      - alert: UlakStoreFailing
        expr: ulak_store_up == 0 or increase(ulak_commit_failures_total[2m]) > 0
        for: 3m
        labels: {severity: critical}
        annotations: {summary: "The node cannot read or write its store"}
      - alert: UlakNotSending
        expr: ulak_lease_valid == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The node has no lease, so it sends nothing"}
      - alert: UlakWorkUnclaimed
        expr: max by (job) (ulak_unleased_lane_wait_seconds) > 60
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Deliveries are due and no node takes them"}
      - alert: UlakLeasesLost
        expr: increase(ulak_leases_total[15m]) > 2
        labels: {severity: warning}
        annotations: {summary: "The node keeps losing its lease"}
      - alert: UlakCommitsSlow
        expr: >-
          sum by (job) (rate(ulak_commit_duration_seconds_bucket{le="0.25"}[5m]))
          / sum by (job) (rate(ulak_commit_duration_seconds_count[5m])) < 0.9
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "More than a tenth of commits take over 250 ms"}
      - alert: UlakFirstAttemptsLate
        expr: >-
          sum by (job) (rate(ulak_time_to_first_attempt_seconds_bucket{le=~"60(\\.0)?"}[5m]))
          / sum by (job) (rate(ulak_time_to_first_attempt_seconds_count[5m])) < 0.5
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Most deliveries wait over a minute for their first attempt"}
      - alert: UlakMostAttemptsFail
        expr: >-
          sum by (job) (rate(ulak_attempts_total{outcome!="success"}[5m])) / sum by (job) (rate(ulak_attempts_total[5m])) > 0.5
          and sum by (job) (rate(ulak_attempts_total[5m])) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "More than half of all attempts fail"}
      - alert: UlakSigningFails
        expr: sum by (job) (increase(ulak_attempts_total{outcome="signing"}[10m])) > 0
        labels: {severity: critical}
        annotations: {summary: "Requests cannot be signed"}
      - alert: UlakBacklogGrowing
        expr: >-
          max by (job) (ulak_backlog_deliveries) > 100000
          and max by (job) (deriv(ulak_backlog_deliveries[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The backlog is large and still growing"}
      - alert: UlakOutboxBehind
        expr: max by (job) (ulak_outbox_lag_seconds) > 60 or min by (job) (ulak_outbox_up) == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Events wait in an outbox, or it cannot be reached"}
      - alert: UlakSourceDown
        expr: avg_over_time(ulak_source_up[5m]) < 0.5
        for: 3m
        labels: {severity: critical}
        annotations: {summary: "The node cannot read a broker"}
      - alert: UlakSourceBehind
        expr: >
          max by (job, source) (ulak_source_backlog_messages)
          > 60 * sum by (job, source) (rate(ulak_source_messages_total[5m]))
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "More than a minute's work waits in a broker"}
      - alert: UlakOutboxRowsSetAside
        expr: max by (job) (ulak_outbox_set_aside_rows) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Outbox rows or broker messages could not become events"}
