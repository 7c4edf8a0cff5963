import { servePolling } from '../polling-host.ts';

servePolling('nvml', () => ({}));
