import { readFileSync } from 'node:fs';
import path from 'node:path';
import { attempt, errorBody, messageOf, messageWithFix } from '../../../shared/base/errors.ts';
import type { Service } from '../../app/app.ts';
import { isLoadFailure } from './start-failure.ts';
import type { CounterDriver } from '../../counters/backend.ts';
import { isSimulated } from '../../devices/simulator/label.ts';
import { filesIn } from '../../app/sandbox/toolchain.ts';
import type { TelemetryDriver } from '../../telemetry/backend.ts';
import { listingOf } from '../../telemetry/listing.ts';
import { explainMissing } from '../../telemetry/reasons.ts';
import { telemetry } from '../../telemetry/telemetry.ts';
import { levelZeroCounters } from './counters/backend.ts';
import { levelZeroCards } from './counters/cards.ts';
import { sysmanBackend } from './sysman/backend.ts';

const INTEL = 0x8086;

/** Intel's driver packs its major and minor versions into a byte each, and adds its build number. */
function driverVersionText(version: number): string {
  return `${version >>> 24}.${(version >>> 16) & 0xff}.${version & 0xffff}`;
}

/** `--simulate auto` goes on with whatever device is left, so nothing else would say why the GPU is gone. */
const loadFailureLog: Service<(error: unknown) => never> = ({ config, log }) => {
  let isDue = config.simulate === 'auto';
  return (error) => {
    if (isDue && isLoadFailure(messageOf(error))) {
      log.error(messageWithFix(errorBody(error)));
      isDue = false;
    }
    throw error;
  };
};

/** Intel's drivers of 2022 mark an undivided card as tile 0. Stored counters and links have its id without the mark. */
const storedIds = (uuid: string, tiles: number): string[] | undefined =>
  tiles === 1 && uuid.startsWith('01') ? [`00${uuid.slice(2)}`] : undefined;

export const levelZero: CounterDriver = {
  name: 'Level Zero',
  kinds: ['level-zero'],
  capabilities: ['counters', 'kernels'],
  counters: levelZeroCounters,
  async discover(app) {
    const cards = await app.get(levelZeroCards).cards().catch(app.get(loadFailureLog));
    return cards.map(({ uuid, pciAddress, name, tiles, vendorId, driverVersion, counters }) => ({
      uuid,
      aliases: storedIds(uuid, tiles),
      pciAddress,
      name,
      tiles,
      kind: 'level-zero',
      vendor: vendorId === INTEL ? 'Intel' : `0x${vendorId.toString(16)}`,
      driver: `Level Zero ${driverVersionText(driverVersion)}`,
      simulated: isSimulated(name),
      offers: { counters, kernels: true },
    }));
  },
  forget: (app) => app.get(levelZeroCards).forget(),
  whyUnlisted({ config: { env } }) {
    if (!env.ZE_AFFINITY_MASK) return undefined;
    const message = `ZE_AFFINITY_MASK=${env.ZE_AFFINITY_MASK} hides it.`;
    return { reason: 'unsupported', message, fix: 'Unset it, or add this card to it.' };
  },
};

const isIntel = (node: string): boolean =>
  attempt(() => readFileSync(`/sys/class/drm/${path.basename(node)}/device/vendor`, 'utf8').trim()) === '0x8086';

export const sysman: TelemetryDriver = {
  name: 'Sysman',
  kinds: ['level-zero'],
  capabilities: ['telemetry'],
  telemetry: sysmanBackend,
  async discover(app) {
    const { cards, wedged = [] } = await app.get(telemetry).samplerOf(sysmanBackend).discover();
    const why = explainMissing('wedged');
    return [
      ...cards.map((card) => listingOf(card, 'level-zero', { telemetry: true })),
      ...wedged.map((card) => listingOf(card, 'level-zero', { telemetry: true, counters: why, kernels: why })),
    ];
  },
  async adoptIds(app, devices) {
    const service = app.get(telemetry);
    if (app.get(sysmanBackend).adoptIds(devices)) await service.search(service.samplerOf(sysmanBackend));
  },
  deviceFiles: () => filesIn('/dev/dri', /^renderD\d+$/).filter(isIntel),
};
