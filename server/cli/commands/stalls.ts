import { getCatalogue, getStalls } from '../../../shared/api/metrics.ts';
import type { StallTable } from '../../../shared/counters/stalls.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { STALL_SOURCE } from '../../../shared/counters/catalogue.ts';
import { formatEvent } from '../../../shared/counters/event.ts';
import type { Device } from '../../../shared/model/device.ts';
import { sum } from '../../../shared/base/numbers.ts';
import { parseDuration } from '../../../shared/base/units.ts';
import { driverEnvironment } from '../../devices/simulator/environment.ts';
import { CliCommand } from '../command.ts';
import { startCounting } from '../../counters/event-sets/counting.ts';
import { exitCodes } from '../exit-codes.ts';
import { tileOption } from '../options/common.ts';
import { option, waitingTime, wholeNumber } from '../options/values.ts';
import { chosenDevice, waitFor, type Outcome, type Session } from '../session.ts';
import { formatTable, numeric } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';
import { deviceTitle } from '../text/devices.ts';
import { checkProgram, runProgram } from '../wrapped-program.ts';

interface StallOptions {
  duration?: number;
  tile?: number;
  limit: number;
}

const DEFAULT_DURATION = '2s';

function describe(device: Device, { tile, reasons, rows, addresses, totals, dropped }: StallTable): string {
  const title = deviceTitle(device) + (tile === null ? '' : `, tile ${tile}`);
  if (rows.length === 0) return `${title}: no samples. They come only while a kernel runs.`;
  const share = (count: number): string => `${((100 * count) / sum(totals)).toFixed(1)} %`;
  const cells = rows.map(({ address, total, counts }) => [address, share(total), ...counts]);
  return paragraphs(
    `${title}: ${rows.length} of ${addresses} addresses${dropped ? '. Some samples were lost' : ''}`,
    formatTable(['Address', ...['Share', ...reasons].map(numeric)], [...cells, ['All', share(sum(totals)), ...totals]]),
  );
}

/** Gives the command's exit code. */
async function whileSampling(session: Session<StallOptions>, program: string[]): Promise<number> {
  if (program.length > 0) return runProgram(session, program, (await session.app.get(driverEnvironment)).env);
  await waitFor(session, 'Sampling', session.options.duration ?? parseDuration(DEFAULT_DURATION));
  return exitCodes.success;
}

async function sampleStalls(session: Session<StallOptions>, program: string[]): Promise<Outcome> {
  const { api, options } = session;
  const { tile, limit } = options;
  if (program.length > 0) {
    if (options.duration !== undefined) throw new ZescopeError('input', 'Give either --duration or a program.');
    checkProgram(session, program);
  }
  const chosen = await chosenDevice(session, 'counters');
  const device = chosen.uuid;
  // Refuses, with the cause, a device that does not sample stalls.
  await api.call(getStalls, { device, tile, limit });
  const group = (await api.call(getCatalogue, { device, tile })).groups.find(({ source }) => source === STALL_SOURCE)!;

  const stop = await startCounting(api, { device, events: [formatEvent({ name: group.name, tile })] });
  try {
    const exitCode = await whileSampling(session, program);
    const table = await api.call(getStalls, { device, tile, limit, eventSet: stop.eventSet });
    return { json: table, text: () => describe(chosen, table), exitCode };
  } finally {
    await stop();
  }
}

export const stallsCommand = (): CliCommand =>
  new CliCommand('stalls', 'sample why the GPU’s threads wait, by instruction address')
    .argument('[program...]', 'after --, a program to sample while it runs; zescope exits with its code')
    .addOptions(
      option('--duration <duration>', `how long to sample with no program (default: ${DEFAULT_DURATION})`, waitingTime),
      tileOption('only this tile'),
      option('--limit <count>', 'how many addresses to list', wholeNumber(1, 100_000)).default(20),
    )
    .examples('zescope stalls --simulate max --duration 500ms')
    .runs(sampleStalls);
