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
    # For a server that listens only on loopback, leave out scheme and tls_config.
    scheme: https
    tls_config:
      # A copy of certificate.pem from the server's data folder, or several servers' in one file.
      ca_file: zescope-certificate.pem
      # Every generated certificate has this name, whatever name its server is reached by.
      server_name: localhost
    static_configs:
      - targets: ['localhost:7420']
