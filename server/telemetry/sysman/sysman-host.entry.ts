import { servePolling } from '../polling-host.ts';
import type { FrequencyMethods } from './library.ts';

interface SysmanAddon {
  frequencyDomains(uuid: string): string;
  setRange(uuid: string, domain: number, minMHz: number, maxMHz: number): void;
}

servePolling<SysmanAddon, FrequencyMethods>('sysman', (addon) => ({
  frequencyDomains: (uuid) => addon().frequencyDomains(uuid),
  setRange: ({ uuid, domain, minMHz, maxMHz }) => addon().setRange(uuid, domain, minMHz, maxMHz),
}));
