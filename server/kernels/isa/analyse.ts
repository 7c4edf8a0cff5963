// From one kernel's binary and its assembly to what `isa` reports of it.
import { hasWideEus } from '../../../shared/kernels/ip-version.ts';
import type { Instruction, IsaKernel, Origin } from '../../../shared/kernels/isa/listing.ts';
import { lineFigures, staticMix } from '../../../shared/kernels/isa/summary.ts';
import { DataFlow } from './data-flow.ts';
import { readDisassembly } from './disassembly.ts';
import { effectOf } from './operands.ts';
import type { KernelBinary } from './zebin.ts';

/** The compiler moves spilled registers whole, where a private array has an address for each lane. */
const BLOCK_MESSAGE = /scratch block|\.d\d+x\d+t\./;
/** A kernel's own code starts by keeping a copy of r0, or by setting its floating-point mode. */
const AFTER_PROLOGUE = /^\(W\) (mov \S+ r\d+\.0\S+ r0\.0<|or \S+ cr0\.0)/;

const registerBytesOf = (ipVersion?: string): number => (hasWideEus(ipVersion) ? 64 : 32);

function divideScratch(
  instructions: Instruction[],
  { spillBytes, privateBytes, scratchBytes }: KernelBinary['stated'],
): void {
  const scratch = instructions.filter(({ space }) => space === 'scratch');
  const onlySpills = spillBytes !== undefined && !privateBytes;
  const noSpills = spillBytes === 0 || scratchBytes === 0;
  for (const one of scratch) if (noSpills || !(onlySpills || BLOCK_MESSAGE.test(one.text))) one.space = 'private';
}

/** Some spill code has no line. A spill follows the instruction that made its value, and a fill precedes its use. */
function placeSpills(instructions: Instruction[]): void {
  for (const [direction, order] of [
    ['write', instructions],
    ['read', instructions.toReversed()],
  ] as const) {
    let origin: Origin | undefined;
    for (const one of order) {
      if (one.line !== null || one.header) origin = { line: one.line, header: one.header };
      else if (one.space === 'scratch' && one.direction === direction) Object.assign(one, origin);
    }
  }
}

export function analyseKernel(
  { facts, stated, lines, privateBase }: KernelBinary,
  assembly: string,
  { ipVersion, mainFile }: { ipVersion?: string; mainFile?: string },
): { kernel: IsaKernel; notes: string[] } {
  const { instructions, labels } = readDisassembly(assembly, lines, mainFile);
  const registerBytes = registerBytesOf(ipVersion);
  const effects = instructions.map(({ text }) => effectOf(text, registerBytes));
  const flow = new DataFlow(instructions, labels, effects, registerBytes);
  flow.liveRegisters().forEach((count, at) => (instructions[at].liveRegisters = count));

  // The prologue loads the thread's arguments and ids, and Xe3p does so with ordinary loads.
  const start = Math.max(
    0,
    instructions.findIndex(({ text }) => AFTER_PROLOGUE.test(text)),
  );
  for (const one of instructions.slice(0, start)) if (one.text.startsWith('(W) sendg')) one.space = 'payload';
  divideScratch(instructions, stated);
  placeSpills(instructions);
  if (privateBase) {
    // The arguments follow r0 and the registers that hold the work-items' ids.
    const at = (1 + Math.ceil(privateBase.idBytes / registerBytes)) * registerBytes + privateBase.offset;
    for (const send of flow.sendsThrough(at, start)) {
      if (instructions[send].space === 'global') instructions[send].space = 'private';
    }
  }

  // Older compilers state only the size of the space that spills and private arrays share.
  const shared = (space: Instruction['space']): number =>
    instructions.some((one) => one.space === space) ? stated.scratchBytes : 0;
  const kernel: IsaKernel = {
    ...facts,
    liveRegisters: instructions.reduce((most, { liveRegisters }) => Math.max(most, liveRegisters), 0),
    spillBytes: stated.spillBytes ?? shared('scratch'),
    privateBytes: stated.privateBytes ?? shared('private') / facts.simdWidth,
    scratchBytes: stated.scratchBytes,
    privateArrays: [],
    mix: staticMix(instructions),
    lines: lineFigures(instructions),
    instructions,
  };
  const indirect = `${facts.name} indexes registers at run time, and its counts of live registers leave those out.`;
  return { kernel, notes: effects.some((effect) => effect.indirect) ? [indirect] : [] };
}
