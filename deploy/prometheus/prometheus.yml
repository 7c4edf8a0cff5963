global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: zescope
    authorization:
      # A viewer's token, from `zescope users token`. Servers with different tokens need a job each.
      credentials_file: zescope-token
    static_configs:
      - targets: ['localhost:7420']
