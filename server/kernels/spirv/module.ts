// The instructions of a SPIR-V module, as the Khronos specification lays them out.
import { remember } from '../../../shared/base/remember.ts';
import { badInput } from '../problem.ts';

export const HEADER_WORDS = 5;
const OP = { memoryModel: 14, entryPoint: 15, capability: 17, functionEnd: 56 };
const [PHYSICAL_64, KERNEL_MODEL] = [2, 6];

/** Groups, SubgroupDispatch, GroupNonUniform, and Intel's shuffles and block reads. */
const SUB_GROUP_CAPABILITIES = [18, 58, 61, 5568, 5569];

export interface SpirvInstruction {
  opcode: number;
  operands: Uint32Array;
}

/** A string among the operands, and how many words it takes. */
export function literalString(operands: Uint32Array): { text: string; words: number } {
  const bytes = Buffer.from(operands.buffer, operands.byteOffset, operands.byteLength);
  const end = bytes.includes(0) ? bytes.indexOf(0) : bytes.length;
  return { text: bytes.toString('utf8', 0, end), words: Math.floor(end / 4) + 1 };
}

/** Refuses what compilers would crash on: a module that is cut short, or is not one of 64-bit compute kernels. */
function parse(bytes: Uint8Array, name: string): SpirvInstruction[] {
  const words = new Uint32Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 2);
  const instructions: SpirvInstruction[] = [];
  let at = HEADER_WORDS;
  for (; at < words.length && words[at] >>> 16 > 0; at += words[at] >>> 16) {
    instructions.push({ opcode: words[at] & 0xffff, operands: words.subarray(at + 1, at + (words[at] >>> 16)) });
  }
  if (at * 4 !== bytes.length || !instructions.some(({ opcode }) => opcode === OP.functionEnd)) {
    throw badInput(`${name} is SPIR-V that is cut short or damaged.`);
  }
  const first = (wanted: number): number | undefined =>
    instructions.find(({ opcode }) => opcode === wanted)?.operands[0];
  if (first(OP.entryPoint) === undefined) throw badInput(`There is no kernel in ${name}.`);
  if (first(OP.entryPoint) !== KERNEL_MODEL)
    throw badInput(`${name} holds a Vulkan or OpenGL shader, and not a kernel.`);
  if (first(OP.memoryModel) !== PHYSICAL_64) {
    throw badInput(`${name} does not have 64-bit addresses.`, 'Compile it for the target spir64.');
  }
  return instructions;
}

const parsed = new WeakMap<Uint8Array, SpirvInstruction[]>();

/** Several steps of a job read its module, and share what this gives. */
export const readSpirv = (bytes: Uint8Array, name: string): SpirvInstruction[] =>
  remember(parsed, bytes, () => parse(bytes, name));

export const capabilitiesIn = (instructions: SpirvInstruction[]): number[] =>
  instructions.filter(({ opcode }) => opcode === OP.capability).map(({ operands }) => operands[0]);

export const usesSubGroups = (bytes: Uint8Array, name: string): boolean =>
  capabilitiesIn(readSpirv(bytes, name)).some((one) => SUB_GROUP_CAPABILITIES.includes(one));
