# Each rule ends in a comparison with a number: the test asks for the data before it.
groups:
  - name: chaintally
    rules:
      - alert: ChaintallyDown
        expr: up{job="chaintally"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
      - alert: ChaintallyNotReady
        # A backfill is not ready either, and is no cause for alarm.
        expr: (min by (network) (chaintally_ready) unless (max by (network) (chaintally_backfilling) == 1)) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.network }} is not ready. Its status says why."
      - alert: ChaintallyStageHalted
        expr: min by (network, stage) (chaintally_stage_up - chaintally_stage_paused) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.stage }} of {{ $labels.network }} is paused, stopped or silent. The status says why."
      - alert: ChaintallyProviderOut
        expr: max by (network, provider) (chaintally_provider_state{state="ok"} or 0 * chaintally_provider_state) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.provider }} does not serve {{ $labels.network }} well. The status has its last error."
      - alert: ChaintallyDiskFilling
        expr: chaintally_disk_free_bytes{disk="clickhouse"} / ignoring (disk) chaintally_disk_reserve_bytes < 2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "ClickHouse's disk has less than twice the reserve free. Indexing pauses at the reserve."
      - alert: ChaintallyBackupFailed
        expr: max by (network) (chaintally_backup_failed) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The daily backup of {{ $labels.network }} fails. The log says why."
      - alert: ChaintallyBackupOld
        expr: (time() - max by (network) (chaintally_backup_timestamp_seconds)) / 3600 > 30
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The newest backup of {{ $labels.network }} is more than 30 hours old."
