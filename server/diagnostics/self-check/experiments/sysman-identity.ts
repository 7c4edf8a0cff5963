import type { Device } from '../../../../shared/model/device.ts';
import { plural } from '../../../../shared/base/units.ts';
import type { Opened } from '../../../telemetry/backend.ts';
import { sysmanBackend } from '../../../drivers/level-zero/sysman/backend.ts';
import { telemetry } from '../../../telemetry/telemetry.ts';
import { NotChecked, type Experiment, type Judgement } from '../experiment.ts';

interface Listed {
  device: Device;
  sysman: Opened;
}

export const sysmanIdentity: Experiment<Listed> = {
  area: 'sysman',
  activity: 'Listing Sysman’s cards',
  needs: [],
  async observe({ app, device }) {
    const sysman = await app.get(telemetry).samplerOf(sysmanBackend).discover();
    // Sysman lists even the cards that an affinity mask hides.
    if (device.unavailable.kernels) throw new NotChecked({ ...device.unavailable.kernels, reason: 'failed' });
    return { device, sysman };
  },
  assumptions: [
    {
      id: 'sysman-identity',
      premise: true,
      assumed: 'Sysman starts, and knows the card by the same UUID and number of tiles as the core API.',
      consequence: 'The card has no telemetry or is listed twice, or its tiles are taken for cards.',
      judge: ({ device, sysman }: Listed): Judgement => {
        const card = sysman.cards.find(({ uuid }) => uuid === device.uuid);
        const lists = `Through ${sysman.interface} it lists ${plural(sysman.cards.length, 'card')}`;
        if (!card) return { holds: false, observed: `${lists}, and none has this card’s UUID.` };
        const tiles = Math.max(1, card.tileUuids.length);
        return {
          holds: tiles === device.tiles,
          observed: `${lists}. This one has ${plural(tiles, 'tile')} there, and ${device.tiles} in the core API.`,
        };
      },
    },
  ],
};
