// A module that was made for an Intel GPU, as a CPU's runtime can take it.
import { ZescopeError } from '../../../shared/base/errors.ts';
import { HEADER_WORDS, capabilitiesIn, literalString, readSpirv, type SpirvInstruction } from './module.ts';

const OP = { extension: 10, executionMode: 16, capability: 17, decorate: 71 };

/** These only advise the GPU's compiler, and a runtime that does not know one refuses the module. Triton uses both. */
const HINTS = {
  extensions: ['SPV_INTEL_kernel_attributes', 'SPV_INTEL_cache_controls'],
  capabilities: [5892, 6441],
  executionModes: [5893, 5894],
  decorations: [6442, 6443],
};

/** By a capability, or by the name of a function that the module imports. */
const GPU_ONLY = [
  { name: 'matrix instructions (DPAS)', capabilities: [6022, 6118, 6236], imports: /_matrix_mad_k|_[if]dpas_/ },
  { name: '2D block I/O', capabilities: [6228], imports: /_2d_block_|_block_(read|write)_flat/ },
];
const LINKAGE = 41;
const IMPORT = 1;

function isHint({ opcode, operands }: SpirvInstruction): boolean {
  if (opcode === OP.extension) return HINTS.extensions.includes(literalString(operands).text);
  if (opcode === OP.capability) return HINTS.capabilities.includes(operands[0]);
  if (opcode === OP.executionMode) return HINTS.executionModes.includes(operands[1]);
  return opcode === OP.decorate && HINTS.decorations.includes(operands[1]);
}

function refuseGpuOnly(instructions: SpirvInstruction[], file: string): void {
  const declared = capabilitiesIn(instructions);
  const imported = instructions
    .filter(({ opcode, operands }) => opcode === OP.decorate && operands[1] === LINKAGE && operands.at(-1) === IMPORT)
    .map(({ operands }) => literalString(operands.subarray(2)).text);
  const used = GPU_ONLY.filter(
    ({ capabilities, imports }) =>
      capabilities.some((one) => declared.includes(one)) || imported.some((name) => imports.test(name)),
  );
  if (used.length === 0) return;
  const names = used.map(({ name }) => name).join(' and ');
  throw new ZescopeError('input', `${file} uses ${names}, which zescope emulates only in OpenCL C.`, {
    fix: 'Run it on an Intel GPU. `zescope isa` lists its machine code without one.',
  });
}

export function spirvForCpu(bytes: Uint8Array, file: string): Uint8Array {
  const instructions = readSpirv(bytes, file);
  refuseGpuOnly(instructions, file);
  const kept = instructions
    .filter((instruction) => !isHint(instruction))
    .map(({ operands: { buffer, byteOffset, byteLength } }) => new Uint8Array(buffer, byteOffset - 4, byteLength + 4));
  return Buffer.concat([bytes.subarray(0, 4 * HEADER_WORDS), ...kept]);
}
