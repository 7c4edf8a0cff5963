import { errorBody, messageOf, messageWithFix } from '../../../shared/base/errors.ts';
import type { Service } from '../../app/app.ts';
import { isLoadFailure } from '../../devices/level-zero-start.ts';
import type { DeviceProvider } from '../../devices/provider.ts';
import { isSimulated } from '../../devices/simulator/label.ts';
import { countersDriver } from './counters/driver.ts';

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

const levelZeroCards: DeviceProvider = {
  name: 'Level Zero',
  async discover(app) {
    const cards = await app.get(countersDriver).cards().catch(app.get(loadFailureLog));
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
  forget: (app) => app.get(countersDriver).forget(),
};

export const metricProviders: DeviceProvider[] = [levelZeroCards];
