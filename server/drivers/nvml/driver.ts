import { filesIn } from '../../app/sandbox/toolchain.ts';
import type { CounterDriver } from '../../counters/backend.ts';
import type { Missing } from '../../../shared/model/reading.ts';
import type { TelemetryDriver } from '../../telemetry/backend.ts';
import { whyAbsent } from '../../telemetry/card-state.ts';
import { listingOf } from '../../telemetry/listing.ts';
import type { RawCard } from '../../telemetry/raw.ts';
import { telemetry } from '../../telemetry/telemetry.ts';
import { nvmlBackend } from './backend.ts';
import { gpmBackend } from './gpm.ts';

function countersOf(card: RawCard): true | Missing {
  if (!card.unlisted.gpm) return true;
  const missing = whyAbsent(card, 'gpm');
  return { ...missing, message: `NVML's GPM needs Hopper or later. ${missing.message}` };
}

export const nvml: CounterDriver & TelemetryDriver = {
  name: 'NVML',
  kinds: ['nvidia'],
  capabilities: ['counters', 'telemetry'],
  counters: gpmBackend,
  telemetry: nvmlBackend,
  async discover(app) {
    const { cards } = await app.get(telemetry).samplerOf(nvmlBackend).discover();
    return cards.map((card) => listingOf(card, 'nvidia', { telemetry: true, counters: countersOf(card) }));
  },
  deviceFiles: () => filesIn('/dev', /^nvidia\d+$/),
};
