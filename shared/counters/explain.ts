import { listed } from '../base/words.ts';
import { formatEvent } from './event.ts';
import type { Need } from './needs.ts';

function whereItLives({ event, groups, wholeGroup, held }: Need): string {
  if (held) return `${groups[0].name} is running`;
  if (wholeGroup) return `${formatEvent(event)} is a group of its own`;
  const homes = listed(groups.map(({ name }) => name));
  return `${formatEvent(event)} is ${groups.length === 1 && event.group === undefined ? 'only ' : ''}in ${homes}`;
}

/** Why needs of one device cannot share a pass. */
export function explainConflict(conflict: Need[]): string {
  const groups = conflict.flatMap((need) => need.groups);
  const domains = [...new Set(groups.map(({ domain }) => String(domain)))];
  const sources = new Set(groups.map(({ source }) => source));
  const rule =
    domains.length === 1
      ? `These groups share domain ${domains[0]}, which counts one group at a time.`
      : sources.size === 1
        ? `These groups are in domains ${listed(domains)} of one source, which counts one group at a time.`
        : 'Each domain and source counts one group at a time.';
  const mixed = conflict.some(({ tile }) => tile === null) && conflict.some(({ tile, held }) => tile !== null && !held);
  return `${conflict.map(whereItLives).join('; ')}. ${rule}${mixed ? ' A group on the whole card takes every tile.' : ''}`;
}
