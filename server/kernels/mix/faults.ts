// The machine's faults, as findings at their lines.
import type { Step } from '../arguments/bind.ts';
import type { Fault } from './addon.ts';
import type { Outcome } from './answers.ts';
import type { Graph } from './machine/graph.ts';
import type { MemoryObject } from './machine/objects.ts';

const MAX_GROUPS_NAMED = 16;

type FaultFinding = Outcome['faults'][number];
type Wording = Pick<FaultFinding, 'kind' | 'advice' | 'lines'> & { what: string; detail?: string };

function wordingOf(
  { kind, places, object, offset, bytes }: Fault,
  { blocks, sites }: Graph,
  objects: MemoryObject[],
): Wording {
  if (kind === 'barrier') {
    const advice = 'Every work-item of a group must reach it, or none.';
    return {
      kind: 'barrier-divergence',
      what: 'Only part of a work-group reaches the barrier',
      lines: [blocks[places[0]].line],
      advice,
    };
  }
  const { name, size, space: own, frame } = objects[object] ?? objects[0];
  const space = own === 'literal' ? 'constant' : own;
  if (kind.endsWith('-write')) {
    return {
      kind: 'data-race',
      what: `${kind === 'read-write' ? 'Read' : 'Write'}-write data race in ${space} memory`,
      detail: `two work-items touch byte ${offset} of ${name}`,
      lines: places.map((place) => sites[place].line),
      advice: 'Put a barrier between the accesses, use an atomic, or give each work-item its own element.',
    };
  }
  const { line, direction } = sites[places[0]];
  const access = `${direction === 'atomic' ? 'atomic update' : direction} of ${space} memory`;
  if (kind === 'misaligned') {
    const detail = `byte ${offset} of ${name} is no multiple of ${bytes}`;
    const advice = 'Align the address to the pointer’s type, or use vload and vstore.';
    return { kind: 'invalid-operation', what: `Misaligned ${access}`, detail, lines: [line], advice };
  }
  return {
    kind: 'out-of-bounds',
    what: `Out-of-bounds ${access}`,
    detail:
      size > 0 || frame
        ? `${bytes} bytes at byte ${offset} of ${name}, which has ${size}`
        : `${bytes} bytes through ${name}`,
    lines: [line],
    advice: 'Check the index against the buffer’s count, and the global size against the bounds.',
  };
}

function globalIdOf([group, item]: Fault['item'], { global, local }: Step): string {
  const ids = global.map((size, axis) => {
    const groups = size / local[axis];
    const id = (group % groups) * local[axis] + (item % local[axis]);
    [group, item] = [Math.floor(group / groups), Math.floor(item / local[axis])];
    return id;
  });
  return `(${ids.join(', ')})`;
}

/** A loop of compare-and-swap starts with a plain read, and is right whatever that gives. */
const isSwapLoop = ({ kind, places }: Fault, { sites }: Graph): boolean =>
  kind === 'read-write' && places.some((place) => sites[place].operation?.arithmetic === 'compare_exchange');

/** One finding for each kind of fault at each location. */
export function faultFindings(faults: Fault[], graph: Graph, objects: MemoryObject[], step: Step): FaultFinding[] {
  const ascending = (numbers: number[]): number[] => [...new Set(numbers)].sort((a, b) => a - b);
  const folded = new Map<string, FaultFinding>();
  for (const fault of faults.filter((one) => !isSwapLoop(one, graph))) {
    const { what, detail, kind, advice, ...wording } = wordingOf(fault, graph, objects);
    const lines = ascending(wording.lines.filter((line) => line > 0));
    const location = lines.length > 0 ? ` at line${lines.length > 1 ? 's' : ''} ${lines.join(' and ')}` : '';
    const items = kind === 'data-race' ? [fault.otherItem, fault.item] : [fault.item];
    const finding = folded.get(what + location) ?? {
      kind,
      severity: 'error',
      message: `${what}${location}${detail ? `: ${detail}` : ''}.`,
      line: lines[0] ?? null,
      lines,
      groups: [],
      evidence: [
        { label: 'Kernel', value: step.kernel },
        { label: 'Global id', value: items.map((item) => globalIdOf(item, step)).join(' and ') },
      ],
      advice,
    };
    folded.set(what + location, {
      ...finding,
      groups: ascending([...finding.groups, ...fault.groups]).slice(0, MAX_GROUPS_NAMED),
    });
  }
  return [...folded.values()];
}
