groups:
  - name: zescope
    rules:
      - alert: GpuLost
        expr: zescope_device_up == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'GPU {{ $labels.pci_bdf }} on {{ $labels.instance }} does not answer'
      - alert: GpuThrottled
        expr: avg_over_time(zescope_throttled{hw_frequency_domain="gpu"}[5m]) > 0.5
        labels:
          severity: warning
        annotations:
          summary: 'GPU {{ $labels.pci_bdf }} on {{ $labels.instance }} is mostly held back by its {{ $labels.reason }}'
      - alert: GpuNearTemperatureLimit
        expr: hw_temperature_celsius > ignoring (statistic) (zescope_temperature_limit_celsius - 5)
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: 'GPU {{ $labels.pci_bdf }} on {{ $labels.instance }} is at {{ $value }} °C'
      - alert: GpuUncorrectableErrors
        expr: increase(hw_errors_total{error_type="uncorrectable"}[10m]) > 0
        labels:
          severity: critical
        annotations:
          summary: 'GPU {{ $labels.pci_bdf }} on {{ $labels.instance }} has new uncorrectable errors'
      - alert: ZescopeDown
        expr: up{job="zescope"} == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: 'zescope on {{ $labels.instance }} cannot be scraped'
