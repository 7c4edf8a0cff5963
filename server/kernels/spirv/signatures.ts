// The kernels of a SPIR-V module, with their parameters laid out as OpenCL C lays them out.
import { roundUp } from '../../../shared/base/numbers.ts';
import { identifier } from '../../../shared/kernels/launch.ts';
import type { Layout, Member, Parameter, ScalarName, Signature } from '../../../shared/kernels/signature.ts';
import { typeName } from '../arguments/scalars.ts';
import { badInput } from '../problem.ts';
import { capabilitiesIn, literalString, readSpirv, type SpirvInstruction } from './module.ts';

const OP = {
  name: 5,
  string: 7,
  entryPoint: 15,
  executionMode: 16,
  bool: 20,
  int: 21,
  float: 22,
  vector: 23,
  image: 25,
  sampler: 26,
  array: 28,
  struct: 30,
  pointer: 32,
  constant: 43,
  function: 54,
  parameter: 55,
  decorate: 71,
  groupDecorate: 74,
  untypedPointer: 4417,
};
const STORAGE = { constant: 0, local: 4, function: 7 };
const MODE = { localSize: 17, subGroupSize: 35, maxLocalSize: 5893 };
const CAPABILITY = { halfArithmetic: 9, bfloat16Conversion: 6115 };
const [PACKED, PARAMETER_ATTRIBUTE, NO_WRITE] = [10, 38, 6];
const INTEGERS: Record<number, ScalarName | undefined> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' };
const FLOATS: Record<number, ScalarName | undefined> = { 16: 'half', 32: 'float', 64: 'double' };
const BYTE: Layout = { kind: 'scalar', scalar: 'uchar', size: 1 };
const ADDRESS: Layout = { kind: 'scalar', scalar: 'ulong', size: 8 };

class Module {
  /** Each type, with the alignment that it asks for. Types are declared before they are used. */
  readonly #layouts = new Map<number, { type: Layout; alignment: number }>();
  readonly #declarations = new Map<number, SpirvInstruction>();
  readonly #names = new Map<number, string>();
  readonly #decorations = new Map<number, Uint32Array[]>();
  /** Triton writes a pointer to bfloat16 as one to half, and then only converts what it reads. */
  readonly #halfIsBfloat: boolean;

  constructor(readonly instructions: SpirvInstruction[]) {
    const capabilities = capabilitiesIn(instructions);
    this.#halfIsBfloat =
      capabilities.includes(CAPABILITY.bfloat16Conversion) && !capabilities.includes(CAPABILITY.halfArithmetic);
    for (const instruction of instructions) {
      const { opcode, operands } = instruction;
      const [id] = operands;
      if (opcode === OP.function) break;
      if (opcode === OP.name) this.#names.set(id, literalString(operands.subarray(1)).text);
      else if (opcode === OP.decorate) this.#decorate(id, [operands.subarray(1)]);
      else if (opcode === OP.groupDecorate) {
        for (const target of operands.subarray(1)) this.#decorate(target, this.#decorations.get(id) ?? []);
      } else if (opcode === OP.constant) this.#declarations.set(operands[1], instruction);
      else if ((opcode >= OP.bool && opcode <= OP.pointer) || opcode === OP.untypedPointer) {
        this.#declarations.set(id, instruction);
        this.#layouts.set(id, this.#layOut(instruction));
      }
    }
  }

  all(wanted: number): Uint32Array[] {
    return this.instructions.filter(({ opcode }) => opcode === wanted).map(({ operands }) => operands);
  }

  /** `typeNames` are those of the source, which compilers note on request. SPIR-V's own integers have no sign. */
  parametersOf(kernel: number, typeNames: string[]): Parameter[] {
    const parameters: Parameter[] = [];
    const start = this.instructions.findIndex(
      ({ opcode, operands }) => opcode === OP.function && operands[1] === kernel,
    );
    if (start < 0) throw badInput('A kernel of the SPIR-V has no code.');
    for (const { opcode, operands } of this.instructions.slice(start + 1)) {
      if (opcode !== OP.parameter) break;
      const [type, id] = operands;
      const given = this.#names.get(id)?.replace(/\.\d+$/, '');
      const isUsable = identifier.safeParse(given).success && !parameters.some(({ name }) => name === given);
      const unsigned = typeNames.at(parameters.length)?.startsWith('u') ?? false;
      parameters.push({ name: isUsable ? given! : `arg${parameters.length}`, ...this.#parameter(type, id, unsigned) });
    }
    return parameters;
  }

  #decorate(id: number, decorations: Uint32Array[]): void {
    this.#decorations.set(id, [...(this.#decorations.get(id) ?? []), ...decorations]);
  }

  #has(id: number, ...decoration: number[]): boolean {
    return (this.#decorations.get(id) ?? []).some((words) => decoration.every((word, at) => words[at] === word));
  }

  #layoutOf(id: number): { type: Layout; alignment: number } {
    return this.#layouts.get(id) ?? { type: BYTE, alignment: 1 };
  }

  #layOut({ opcode, operands: [id, ...operands] }: SpirvInstruction): { type: Layout; alignment: number } {
    const natural = (type: Layout): { type: Layout; alignment: number } => ({ type, alignment: type.size });
    const [first, second] = operands;
    // A launch has no such numbers, so it gives their bits. A second operand names an encoding other than IEEE's.
    if (opcode === OP.float && first === 16 && (second !== undefined || this.#halfIsBfloat))
      return natural({ kind: 'scalar', scalar: 'ushort', size: 2 });
    const scalar = opcode === OP.int ? INTEGERS[first] : opcode === OP.float ? FLOATS[first] : undefined;
    if (scalar) return natural(scalar === 'char' ? BYTE : { kind: 'scalar', scalar, size: first / 8 });
    if (opcode === OP.pointer || opcode === OP.untypedPointer) return natural(ADDRESS);
    if (opcode === OP.struct) return this.#struct(operands, this.#has(id, PACKED));
    const { type: element, alignment } = this.#layoutOf(first);
    if (opcode === OP.vector && element.kind === 'scalar') {
      const size = element.size * (second === 3 ? 4 : second);
      return natural({ kind: 'vector', scalar: element.scalar, length: second, size });
    }
    if (opcode !== OP.array) return natural(BYTE);
    const length = this.#declarations.get(second)?.operands[2] ?? 0;
    return { type: { kind: 'array', element, length, size: element.size * length }, alignment };
  }

  #struct(types: number[], packed: boolean): { type: Layout; alignment: number } {
    let [end, alignment] = [0, 1];
    const members = types.map((id, at): Member => {
      const { type, alignment: own } = this.#layoutOf(id);
      const offset = packed ? end : roundUp(end, own);
      [end, alignment] = [offset + type.size, packed ? 1 : Math.max(alignment, own)];
      return { name: `m${at}`, offset, type };
    });
    return { type: { kind: 'struct', members, size: Math.max(1, roundUp(end, alignment)) }, alignment };
  }

  #parameter(typeId: number, id: number, unsigned: boolean): Omit<Parameter, 'name'> {
    const { opcode, operands = [] } = this.#declarations.get(typeId) ?? {};
    const signed = (type: Layout): Layout =>
      unsigned && 'scalar' in type && /^(short|int|long)$/.test(type.scalar)
        ? { ...type, scalar: `u${type.scalar}` as ScalarName }
        : type;
    const opaque = { type: BYTE, readOnly: true };
    if (opcode === undefined) return { ...opaque, kind: 'unsupported', declared: 'pipe or queue' };
    if (opcode === OP.sampler) return { ...opaque, kind: 'sampler', declared: 'sampler_t' };
    if (opcode === OP.image) {
      const [, , shape, depth, arrayed, , , , access] = operands;
      if (shape > 2 || depth === 1 || arrayed) return { ...opaque, kind: 'unsupported', declared: 'special image' };
      const dimensions = shape + 1;
      return { type: BYTE, readOnly: !access, kind: 'image', declared: `image${dimensions}d_t`, image: { dimensions } };
    }
    const isPointer = opcode === OP.pointer || opcode === OP.untypedPointer;
    const [, storage, pointee] = operands;
    const type = signed(this.#layoutOf(isPointer ? pointee : typeId).type);
    // A struct is passed by value through a pointer to a copy.
    if (!isPointer || storage === STORAGE.function)
      return { kind: 'value', declared: typeName(type), type, readOnly: true };
    const isLocal = storage === STORAGE.local;
    return {
      kind: isLocal ? 'local' : 'buffer',
      declared: `${isLocal ? '__local' : '__global'} ${typeName(type)}*`,
      type,
      readOnly: storage === STORAGE.constant || this.#has(id, PARAMETER_ATTRIBUTE, NO_WRITE),
    };
  }
}

/** Triton states the one size that its kernel works at as the largest, which `atLargest` takes as required. */
export function spirvKernels(bytes: Uint8Array, file: string, atLargest = true): Signature[] {
  const module = new Module(readSpirv(bytes, file));
  const strings = module.all(OP.string).map((operands) => literalString(operands.subarray(1)).text);
  const modes = module.all(OP.executionMode);
  return module.all(OP.entryPoint).map((operands) => {
    const [id, name] = [operands[1], literalString(operands.subarray(2)).text];
    const mode = (wanted: number): number[] | undefined => {
      const found = modes.find(([kernel, given]) => kernel === id && given === wanted);
      return found && [...found.subarray(2)];
    };
    const note = `kernel_arg_type.${name}.`;
    const typeNames =
      strings
        .find((text) => text.startsWith(note))
        ?.slice(note.length)
        .split(',') ?? [];
    return {
      name,
      file,
      line: 0,
      parameters: module.parametersOf(id, typeNames),
      requiredLocal: mode(MODE.localSize) ?? (atLargest ? mode(MODE.maxLocalSize) : undefined),
      requiredWidth: mode(MODE.subGroupSize)?.[0],
      dimensions: 1,
      timesItself: false,
    };
  });
}
