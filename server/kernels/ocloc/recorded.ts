// What ocloc listed for each design of GPU, for machines that have none. scripts/record-ocloc.js writes the file.
import { entryFor } from '../../../shared/kernels/ip-version.ts';
import recorded from './recorded.json' with { type: 'json' };

const namesIn = (list: string): string[] => list.split(' ').filter(Boolean);

export const RECORDED_VERSION = recorded.version;
export const RECORDED_NAMES = [
  ...new Set([recorded.common, ...recorded.designs.map(({ own }) => own)].flatMap(namesIn)),
];

/** Extensions and features. With no version, or one older than any recorded, they are those that every design has. */
export function recordedNames(ipVersion = ''): string[] {
  return [recorded.common, entryFor(recorded.designs, ipVersion)?.own ?? ''].flatMap(namesIn);
}
