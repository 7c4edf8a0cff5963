import { identityLabels } from '../../../../shared/telemetry/text.ts';
import type { RawCard } from '../../../telemetry/raw.ts';

/** What the kernel still tells of a wedged GPU. */
export interface WedgedGpu {
  uuid: string;
  pciAddress: string;
}

/** Stands for a GPU that Sysman cannot list, so that it has a name, a gap and an alert. */
export function wedgedCard({ uuid, pciAddress }: WedgedGpu): RawCard {
  const unknown = Object.fromEntries(Object.keys(identityLabels).map((field) => [field, { missing: 'wedged' }]));
  return {
    uuid,
    name: `Intel GPU at ${pciAddress}`,
    identity: { ...(unknown as RawCard['identity']), vendor: 'Intel', pciAddress },
    tileUuids: [],
    sensors: [],
    unlisted: {},
  };
}
