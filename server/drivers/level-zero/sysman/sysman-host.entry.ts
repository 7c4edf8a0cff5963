import { servePolling } from '../../../telemetry/polling-host.ts';
import type { SysmanMethods } from './backend.ts';

interface SysmanAddon {
  wedgedGpus(): string;
  frequencyDomains(uuid: string): string;
  setRange(uuid: string, domain: number, minMHz: number, maxMHz: number): void;
}

servePolling<SysmanAddon, SysmanMethods>('sysman', (addon) => ({
  wedgedGpus: () => addon().wedgedGpus(),
  frequencyDomains: (uuid) => addon().frequencyDomains(uuid),
  setRange: ({ uuid, domain, minMHz, maxMHz }) => addon().setRange(uuid, domain, minMHz, maxMHz),
}));
