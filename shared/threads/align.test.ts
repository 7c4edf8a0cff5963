import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasPublicData, publicData } from '../../server/testing/environment.ts';
import { quantile } from '../base/numbers.ts';
import { analyseThreads } from './summary.ts';
import { NO_TICKET } from './table.ts';
import { launchTable, tableOf } from './testing/tables.ts';
import { timingOf } from './timing.ts';

/** The 99th-percentile start error against `truth`, in its unit, without giving alignment the answer. */
function startError(table, truth, unitsPerCycle = 1) {
  const { start } = timingOf({ ...table, trueStartNs: undefined });
  return quantile(start.map((cycles, i) => Math.abs(cycles * unitsPerCycle - truth[i])).sort(), 0.99);
}

function readH100(name) {
  const text = readFileSync(path.join(publicData, `threads/h100_gemm_${name}.csv`), 'utf8');
  const rows = text
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number));
  const column = (at) => rows.map((row) => row[at]);
  const columns = { group: column(0), core: column(3), slot: column(4), ticket: column(5) };
  return {
    ...tableOf(
      rows.map((row) => [row[1], row[2]]),
      columns,
    ),
    trueStartNs: Float64Array.from(column(6)),
  };
}

describe.skipIf(!hasPublicData)('the H100 tables', () => {
  const planted = Array.from({ length: 16 }, (_, k) => 508 + 509 * k);
  test.each([
    ['balanced', 335_000, 157_510, []],
    ['stragglers', 736_000, 157_694, [{ kind: 'stragglers', groups: planted, confirmed: false }]],
  ])('%s', (name, spanNs, median, findings) => {
    const table = readH100(name);
    // Within one core, the counter runs at 1.976 to 1.978 GHz against the global timer.
    expect(startError(table, table.trueStartNs, 1 / 1.977)).toBeLessThan(0.0025 * spanNs);

    const report = analyseThreads(table);
    expect(report.threads).toMatchObject({ count: 32_768, invalid: 0, cycles: { median } });
    expect(report.threads.spanCycles! / 1.977 / spanNs).toBeCloseTo(1, 2);
    expect(report.threads.alignment).toMatchObject({ method: 'ticket-order', domains: 132 });
    expect(report.threads.alignment.errorNs).toBeLessThan(0.0025 * spanNs);
    expect(report.findings).toMatchObject(findings);
  });
});

describe('alignment', () => {
  test('a sample of tickets taken at the ends aligns late cores, and a core with none keeps its first start', () => {
    const cycles = (group) => 20_000 + (group % 7) * 30_000;
    const { ticket, ...table } = launchTable({
      groups: 8000,
      cores: 16,
      slots: 4,
      cycles,
      wakesAt: (core) => (core % 4) * 400_000,
    });
    const trueEnd = (i) => table.trueStartNs![i] + Number(table.end[i] - table.start[i]);
    const sample = ticket!.filter((i) => i % 5 === 0 && table.core![i] !== 4).sort((a, b) => trueEnd(a) - trueEnd(b));
    const endTicket = new Uint32Array(8000).fill(NO_TICKET);
    sample.forEach((i, order) => (endTicket[i] = order));
    const { span, alignment } = timingOf({ ...table, endTicket });
    expect(alignment).toMatchObject({ method: 'ticket-order', domains: 16 });
    expect(startError({ ...table, endTicket }, table.trueStartNs)).toBeLessThan(0.0025 * span);
    expect(startError(table, table.trueStartNs)).toBeGreaterThan(1_000_000);
  });

  test.each([
    ['cores that start together', { groups: 8000, cores: 32, slots: 8 }],
    ['one core that starts late', { groups: 8000, cores: 32, slots: 8, wakesAt: (core) => (core === 5 ? 1e6 : 0) }],
    ['half of the cores late', { groups: 8000, cores: 32, slots: 8, wakesAt: (core) => (core % 2) * 1_250_000 }],
    ['cores that wake one by one', { groups: 8000, cores: 16, slots: 4, wakesAt: (core) => core * 170_000 }],
    [
      'one core whose origin is off by less than the span',
      { groups: 8000, cores: 128, origin: (core) => (core === 9 ? 2n ** 60n + 900_000n : 2n ** 60n) },
    ],
    ['two cores', { groups: 2000, cores: 2, wakesAt: (core) => core * 3e6 }],
  ])('recovers %s, on counters past 2^53', (_, model) => {
    const table = launchTable(model);
    const { span, alignment } = timingOf(table);
    expect(alignment.method).toBe('ticket-order');
    const error = startError(
      table,
      table.trueStartNs!.map((at) => at - table.trueStartNs![0]),
    );
    expect(error).toBeLessThan(0.0025 * span);
    expect(error).toBeLessThanOrEqual(2 * alignment.uncertaintyCycles!);
  });

  test('leaves a clock alone that the tickets show to be shared', () => {
    const table = launchTable({ groups: 200, cores: 4, wakesAt: (core) => core * 250_000, origin: () => 2n ** 63n });
    const { start, alignment } = timingOf(table);
    expect(alignment.method).toBe('shared-clock');
    expect(start).toEqual(table.trueStartNs!.map((at) => at - table.trueStartNs![0]));
  });

  const rows = [
    [1000, 1010],
    [1010, 1030],
    [5000, 5040],
    [7, 7],
    [9, 2],
  ];
  const core = [0, 0, 1, 1, 2];

  test.each([
    ['first-starts', { core }, {}, 40],
    ['first-starts', { core, ticket: [0, 0, 0, 0, 0] }, {}, 40],
    ['shared-clock', { core }, { sharedClock: true }, 4040],
    ['single-clock', {}, {}, 4040],
  ])('uses %s, and counts invalid records without letting them in', (method, columns, context, spanCycles) => {
    expect(analyseThreads(tableOf(rows, columns), context).threads).toMatchObject({
      count: 5,
      invalid: 2,
      spanCycles,
      cycles: { median: 20, max: 40 },
      alignment: { method },
    });
  });

  test('says when tickets contradict a table with no core column', () => {
    const table = { ...launchTable({ groups: 500, cores: 8 }), core: undefined };
    expect(timingOf(table).alignment.description).toMatch(/several clocks/);
  });

  test('has no figures, rather than zeros, when no record is valid', () => {
    expect(analyseThreads(tableOf([[5, 5]], { core: [0], ticket: [0], lanes: [0] }), { cores: 4 })).toMatchObject({
      threads: { count: 1, invalid: 1, spanCycles: null, cycles: { median: null, p99: null, max: null } },
      findings: [{ kind: 'invalid-records' }],
    });
  });

  test('places every valid record of any table inside the span', () => {
    const record = fc.tuple(fc.nat(1000), fc.nat(1000), fc.nat(4), fc.nat(30));
    fc.assert(
      fc.property(fc.array(record, { maxLength: 40 }), (records) => {
        const table = tableOf(records, { core: records.map((r) => r[2]), ticket: records.map((r) => r[3]) });
        const { valid, start, cycles, span } = timingOf(table);
        for (const i of valid) expect(start[i] >= 0 && start[i] + cycles[i] <= span).toBe(true);
        expect(JSON.stringify(analyseThreads(table).findings)).not.toMatch(/NaN|Infinity/);
      }),
    );
  });
});
