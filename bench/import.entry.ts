// Summarizes and imports a large Chrome trace, each in a process of its own, beside JSON.parse on the same events.
//   --megabytes N      the trace's size (default: 1024)
import { execFileSync } from 'node:child_process';
import { createReadStream, statSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { formatBytes, formatCount } from '../shared/units.ts';
import { formatTable, numeric } from '../server/cli/terminal/table.ts';
import { writeText } from '../server/formats/export/text-writer.ts';
import { importFile, summarizeFile, withTemporaryFolder } from '../server/recordings/any-file.ts';

const MEMORY_LIMIT_BYTES = 512e6;
const CALLS_PER_LAUNCH = 4;

interface Measured {
  seconds: number;
  peakBytes: number;
  launches: number;
}

const text = { type: 'string' } as const;
const { values: flags } = parseArgs({ options: { megabytes: text, step: text, trace: text } });

/** As unitrace writes one: a few host calls, a launch and its flow event, over and over. */
function writeTrace(file: string, bytes: number): number {
  let launches = 0;
  writeText(file, (write) => {
    write(
      '{ "traceEvents":[\n{"ph": "M", "name": "process_name", "pid": 4265177599, "args": {"name": "DEVICE<bench>"}}',
    );
    for (let written = 0; written < bytes; launches++) {
      const at = (offsetUs: number): string => (1.78e15 + launches * 25 + offsetUs).toFixed(6);
      const device = '"tid": 4265177599, "pid": 4265177599';
      const kernel = `bench::Functor<float, ${launches % 200}>[SIMD32 {160; 1; 1} {256; 1; 1}]`;
      const lines = [
        ...Array.from({ length: CALLS_PER_LAUNCH }, (_, call) => {
          return `{"ph": "X", "tid": 7, "pid": 7, "name": "zeKernelSetArgumentValue", "cat": "cpu_op", "ts": ${at(call)}, "dur": 0.116000, "id": 0}`;
        }),
        `{"ph": "X", ${device}, "name": "${kernel}", "cat": "gpu_op", "ts": ${at(5)}, "dur": 16.250000, "args": {"id": "${launches}"}}`,
        `{"ph": "t", ${device}, "name": "dep", "cat": "Flow_H2D_${launches}", "ts": ${at(5)}, "id": ${launches}}`,
      ];
      const piece = `,\n${lines.join(',\n')}`;
      write(piece);
      written += piece.length;
    }
    write('\n]\n}\n');
  });
  return launches;
}

const launchesIn = async (file: string): Promise<number> =>
  (await summarizeFile(file)).kernels.reduce((sum, { calls }) => sum + calls, 0);

/** Each gives the way to count the launches that it saw, which is not timed. */
const steps: Record<string, (trace: string) => Promise<() => number | Promise<number>>> = {
  async 'JSON.parse by line'(trace) {
    let launches = 0;
    for await (const line of createInterface(createReadStream(trace))) {
      if (line.startsWith('{"ph"') && (JSON.parse(line.replace(/,$/, '')) as { cat?: string }).cat === 'gpu_op')
        launches++;
    }
    return () => launches;
  },
  async summary(trace) {
    const launches = await launchesIn(trace);
    return () => launches;
  },
  async import(trace) {
    await importFile(trace, `${trace}.zescope`, { name: 'bench', owner: '' });
    return () => launchesIn(`${trace}.zescope`);
  },
};

async function measureHere(step: string, trace: string): Promise<Measured> {
  const startedMs = performance.now();
  const count = await steps[step](trace);
  const seconds = (performance.now() - startedMs) / 1000;
  return { seconds, peakBytes: process.resourceUsage().maxRSS * 1024, launches: await count() };
}

function measureAll(folder: string): void {
  const trace = path.join(folder, 'trace.json');
  const launches = writeTrace(trace, Number(flags.megabytes ?? 1024) * 2 ** 20);
  const results = Object.keys(steps).map((step) => {
    const output = execFileSync(process.execPath, [process.argv[1], '--step', step, '--trace', trace], {
      encoding: 'utf8',
    });
    return { step, ...(JSON.parse(output) as Measured) };
  });
  if (results.some((result) => result.launches !== launches || result.peakBytes > MEMORY_LIMIT_BYTES))
    process.exitCode = 1;
  const rows = results.map(({ step, seconds, peakBytes, launches }) => {
    return [
      step,
      seconds.toFixed(1),
      (seconds / results[0].seconds).toFixed(2),
      formatBytes(peakBytes),
      formatCount(launches),
    ];
  });
  const [before, after] = [trace, `${trace}.zescope`].map((file) => formatBytes(statSync(file).size));
  console.log(`A trace of ${before} with ${formatCount(launches)} launches, which is ${after} as a recording`);
  console.log(formatTable(['Step', ...['Seconds', 'Over baseline', 'Peak memory', 'Launches'].map(numeric)], rows));
}

if (flags.step && flags.trace) console.log(JSON.stringify(await measureHere(flags.step, flags.trace)));
else await withTemporaryFolder((folder) => Promise.resolve(measureAll(folder)));
