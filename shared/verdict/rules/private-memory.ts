import { sumOf } from '../../base/numbers.ts';
import { formatBytes, formatCount } from '../../base/units.ts';
import { listed } from '../../base/words.ts';
import { headroom, type Bottleneck } from '../bottleneck.ts';
import { WORD_BYTES, gainFrom, hasModel, passesOf, type Modelled } from '../demand.ts';
import type { KernelEvidence } from '../evidence.ts';
import { gainFromSaving, tightest, type Found, type Rule } from './rule.ts';
import { blaming, ranked } from './sites.ts';

const ADVICE = 'Index private arrays only with constants, by unrolling their loops, or make them smaller.';
const DATA_ADVICE =
  'Registers cannot be indexed by data. Compute the value in place of looking it up, or move the array to __local or __constant memory.';

/** The mix knows an indexed array by its line alone. */
function subjectOf(names: string[], isIndexed: boolean): string {
  if (names.length === 1) return `The private array ${names[0]} lives`;
  return isIndexed ? 'A private array lives' : `The private arrays ${listed(names)} live`;
}

/** The compiler says whether there is private memory, if there is one to ask, and the mix says how much it is used. */
function byMix(evidence: Modelled): Found[] {
  const { executed, code: { privateBytes, spillBytes = 0, registerBytes } = {}, blame = {} } = evidence;
  const indexed = ranked(executed.accesses, (one) => (one.space === 'private' ? passesOf(one, executed.machine) : 0));
  const arrays = blame.privateArrays ?? [];
  // Without an array of the user's, it is a built-in's: sin keeps a few words for huge arguments.
  if (privateBytes === 0 || indexed.length + (privateBytes ? arrays.length : 0) === 0) return [];
  // NVIDIA's driver counts spilled registers as private memory.
  if (indexed.length === 0 && registerBytes === WORD_BYTES && spillBytes >= privateBytes!) return [];
  const names = [...new Set(arrays.map(({ name }) => name))];
  const places = [
    ...indexed,
    ...(blame.privateLines ?? []).map((line) => ({ line })),
    ...arrays.map(({ name, line }) => ({ line, buffer: name, space: 'private' as const })),
  ];
  const passes = sumOf(indexed, (access) => passesOf(access, executed.machine));
  // Each word is written and read at least once, and what is written goes through to the shared cache.
  const bytes = (privateBytes ?? 0) * executed.subGroups * (registerBytes === WORD_BYTES ? executed.machine.width : 1);
  const extra = { passes: (2 * bytes) / (WORD_BYTES * executed.machine.width), bytes };
  return [
    {
      kind: 'private-memory',
      message: `${subjectOf(names, indexed.length > 0)} in memory, and not in registers${indexed.length > 0 ? `, as the index at line ${indexed[0].line} differs between lanes` : ''}.`,
      evidence: [
        ...(privateBytes ? [{ label: 'Private memory', value: formatBytes(privateBytes) }] : []),
        ...(passes ? [{ label: 'Indexed accesses', value: formatCount(sumOf(indexed, ({ issues }) => issues)) }] : []),
      ],
      advice: indexed.length > 0 ? DATA_ADVICE : ADVICE,
      ...blaming(places),
      speedup: gainFrom(
        evidence,
        (demand) => ({ passes: demand.passes - passes }),
        (demand) => ({ passes: demand.passes + extra.passes, writtenBytes: demand.writtenBytes + extra.bytes }),
      ),
    },
  ];
}

function byProperties(evidence: KernelEvidence, { limiter }: Bottleneck): Found[] | undefined {
  const { code, activity, traffic, events, blame } = evidence;
  if (code?.privateBytes === undefined) return undefined;
  if (code.privateBytes === 0 || blame?.privateArrays?.length === 0) return [];
  const written = traffic?.find(({ level }) => level === 'l1')?.writtenBytes;
  if (typeof written === 'number') {
    // Counters cannot tell its writes from those of spills. Without spills, few writes show that it is not in use.
    if (code.spillBytes || written < code.privateBytes * (events?.threads ?? 0)) return [];
  }
  const cap = limiter === 'memory' || limiter === 'cache' ? null : headroom(evidence);
  return [
    {
      kind: 'private-memory',
      message: `Each thread keeps ${formatCount(code.privateBytes)} bytes of private variables in memory, and not in registers.`,
      evidence: [
        { label: 'Private memory for each thread', value: formatBytes(code.privateBytes) },
        ...(written ? [{ label: 'Written to L1', value: formatBytes(written) }] : []),
      ],
      advice: ADVICE,
      ...(blame?.privateArrays && blaming(blame.privateArrays)),
      speedup: tightest(cap, gainFromSaving(activity?.stalls?.sbid ?? activity?.stalled)),
    },
  ];
}

export const privateMemory: Rule = {
  what: 'private memory',
  needs: 'the kernel’s properties',
  find: (evidence, bottleneck) => (hasModel(evidence) ? byMix(evidence) : byProperties(evidence, bottleneck)),
};
