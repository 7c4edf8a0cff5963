import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { listDevices } from '../../../shared/api/devices.ts';
import { clearStalls, getCatalogue, getStalls, type StallTable } from '../../../shared/api/metrics.ts';
import { ZescopeError } from '../../../shared/errors.ts';
import { STALL_SOURCE } from '../../../shared/metrics/catalogue.ts';
import { formatEvent } from '../../../shared/metrics/event.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { parseDuration } from '../../../shared/units.ts';
import { driverEnvironment } from '../../simulator/environment.ts';
import { startCounting } from '../counting.ts';
import { tileNumber, wholeNumber } from '../option-values.ts';
import { checkProgram, runProgram } from '../recordings/program.ts';
import { defineAction, type Outcome, type Session } from '../session.ts';
import { examples, formatTable, printable } from '../text.ts';

interface StallOptions {
  duration?: string;
  tile?: number;
  limit: number;
}

const DEFAULT_DURATION = '2s';
const LONGEST_DURATION_MS = 86_400_000;

function describe(deviceName: string, { tile, reasons, rows, addresses, totals, dropped }: StallTable): string {
  const title = printable(deviceName + (tile === null ? '' : `, tile ${tile}`));
  if (rows.length === 0) return `${title}: no samples. They come only while a kernel runs.`;
  const all = totals.reduce((sum, count) => sum + count, 0);
  const share = (count: number): string => `${((100 * count) / all).toFixed(1)}%`;
  const header = ['Address', 'Share', ...reasons];
  const cells = rows.map(({ address, total, counts }) => [address, share(total), ...counts]);
  const table = formatTable(header, [...cells, ['All', share(all), ...totals]], [...header.keys()].slice(1));
  return `${title}: ${rows.length} of ${addresses} addresses${dropped ? '. Some samples were lost' : ''}\n\n${table}`;
}

/** What to do while sampling, which gives the command's exit code. */
function workFor({ app, options, signal }: Session<StallOptions>, program: string[]): () => Promise<number> {
  if (program.length > 0) {
    if (options.duration !== undefined) throw new ZescopeError('input', 'Give either --duration or a program.');
    checkProgram(program[0], app.config.env);
    return async () => runProgram(program, (await app.get(driverEnvironment)).env, { keepOffStdout: options.json });
  }
  const durationMs = parseDuration(options.duration ?? DEFAULT_DURATION) / 1e6;
  if (durationMs > LONGEST_DURATION_MS) throw new ZescopeError('limit', 'The longest duration is a day.');
  return () => sleep(durationMs, 0, { signal }).catch(() => 0);
}

async function stalls(session: Session<StallOptions>, program: string[]): Promise<Outcome> {
  const { api, options } = session;
  const { tile, limit } = options;
  const work = workFor(session, program);
  const { uuid: device, name } = findDevice((await api.call(listDevices, {})).devices, options.device, 'counters');
  // Refuses, with the cause, a device that does not sample stalls.
  await api.call(getStalls, { device, tile, limit });
  const group = (await api.call(getCatalogue, { device, tile })).groups.find(({ source }) => source === STALL_SOURCE)!;

  await api.call(clearStalls, { device });
  const stop = await startCounting(api, { device, events: [formatEvent({ name: group.name, tile })] });
  const exitCode = await work().finally(stop);
  const table = await api.call(getStalls, { device, tile, limit });
  return { json: table, text: () => describe(name, table), exitCode };
}

export function addStallsCommand(program: Command): void {
  const command = program
    .command('stalls')
    .description('sample why the GPU’s threads wait, by instruction address')
    .argument('[program...]', 'after --, a program to sample for as long as it runs')
    .option('--duration <time>', `how long to sample with no program (default: ${DEFAULT_DURATION})`)
    .option('--tile <tile>', 'only this tile', tileNumber)
    .option('--limit <count>', 'how many addresses to list', wholeNumber(1, 100_000), 20)
    .addHelpText('after', examples('zescope stalls --simulate max --duration 1s', 'zescope stalls -- ./program'));
  defineAction<StallOptions, [string[]]>(command, stalls);
}
