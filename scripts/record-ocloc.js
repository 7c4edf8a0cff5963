// Records the extensions and features that the ocloc on the PATH lists for each design of GPU. It must be of 2024 or later.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

// Each query also writes a file.
const cwd = mkdtempSync(path.join(os.tmpdir(), 'zescope-ocloc-'));
/** @param {string[]} args */
const ocloc = (...args) => execFileSync('ocloc', args, { cwd, encoding: 'utf8' }).trim();

const versions = ['xe', 'xe2', 'xe3', 'xe3p', 'gen12lp'].flatMap((name) => ocloc('ids', name).match(/[\d.]+\d/g) ?? []);
versions.sort(new Intl.Collator('en', { numeric: true }).compare);
/** The last revision of each design, oldest design first. */
const latest = [...new Map(versions.map((version) => [version.replace(/\.\d+$/, ''), version])).values()];
const lists = latest.map((version) =>
  ['CL_DEVICE_EXTENSIONS', 'CL_DEVICE_OPENCL_C_FEATURES']
    .flatMap((query) => ocloc('query', query, '-device', version).match(/\b(cl_|__opencl_c_)\w+/g) ?? [])
    .sort(),
);
const common = lists[0].filter((name) => lists.every((list) => list.includes(name)));
const designs = latest
  .map((ipVersion, at) => ({ ipVersion, own: lists[at].filter((name) => !common.includes(name)).join(' ') }))
  .filter(({ own }, at, all) => own !== all[at - 1]?.own)
  .reverse();
const recorded = { version: ocloc('--version'), common: common.join(' '), designs };
writeFileSync(
  new URL('../server/kernels/ocloc/recorded.json', import.meta.url),
  `${JSON.stringify(recorded, null, 2)}\n`,
);
rmSync(cwd, { recursive: true });
