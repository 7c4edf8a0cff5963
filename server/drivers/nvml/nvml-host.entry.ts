import { servePolling } from '../../telemetry/polling-host.ts';

servePolling('nvml', () => ({}));
