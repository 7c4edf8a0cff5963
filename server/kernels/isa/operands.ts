// Which bytes of the register file an instruction reads and writes, from its text.
import { parseInstruction, type Parsed } from './classify.ts';

/** One bit for each byte of the register file, 32 to a word. Words with no bit set are left out. */
export type Footprint = Map<number, number>;

/** No GPU has more than 512 registers. The accumulators follow them. */
export const REGISTERS = 512;
const ACCUMULATORS = 16;
export const wordsOf = (registerBytes: number): number => ((REGISTERS + ACCUMULATORS) * registerBytes) / 32;

export interface Effect {
  reads: Footprint;
  writes: Footprint;
  /** Under a predicate, what it writes may keep its old value. */
  conditional: boolean;
  /** For a send, the byte at which its first address starts. */
  addressAt?: number;
  /** Whether it picks registers by an address that is known only when it runs. */
  indirect: boolean;
}

const OPERAND =
  /(?<![\w.[])(?:(?<file>r|acc)(?<number>\d+)(?:\.(?<part>\d+))?|null|r\[[^\]]*\]|[a-z]+\d+\.\d+)(?:<(?<region>[\d;,]+)>)?(?::(?<type>\w+))?/g;
const WITHOUT_DESTINATION = /^(goto|join|jmpi|if|else|endif|while|break|cont|ret|halt|brc|brd|sync|wait)$/;
const TYPE_BYTES = [
  [/^(u?q|df)$/, 8],
  [/^(u?d|f|tf32)$/, 4],
  [/^(u?w|hf|bf)$/, 2],
] as const;

interface Operand {
  /** In bytes from the start of r0. Undefined for anything but a general register or an accumulator. */
  start?: number;
  /** Of one element. */
  bytes: number;
  region: number[];
  /** A send's operands give a number of registers in place of a type. */
  length?: number;
}

function operandsOf(text: string, registerBytes: number): Operand[] {
  return [...text.matchAll(OPERAND)].map(({ groups }) => {
    const { file, number, part = '0', region, type = '' } = groups as Partial<Record<string, string>>;
    const bytes = TYPE_BYTES.find(([pattern]) => pattern.test(type))?.[1] ?? 1;
    const register = Number(number) + (file === 'acc' ? REGISTERS : 0);
    return {
      start: file ? register * registerBytes + Number(part) * bytes : undefined,
      bytes,
      region: region?.split(/[;,]/).map(Number) ?? [],
      length: /^\d+$/.test(type) ? Number(type) : undefined,
    };
  });
}

export function addBytes(footprint: Footprint, start: number | undefined, bytes: number): Footprint {
  if (start === undefined) return footprint;
  for (let at = start; at < start + bytes;) {
    const count = Math.min(32 - (at & 31), start + bytes - at);
    footprint.set(at >> 5, (footprint.get(at >> 5) ?? 0) | ((-1 >>> (32 - count)) << (at & 31)));
    at += count;
  }
  return footprint;
}

/** A region is `<stride between rows; width, stride>`. Instructions with three sources leave parts of it out. */
function addRegion(footprint: Footprint, { start, bytes, region }: Operand, lanes: number): void {
  if (start === undefined) return;
  const [rowStride = 1] = region;
  const stride = region.length > 1 ? region.at(-1)! : 0;
  const width = region.length === 3 ? region[1] : stride > 0 ? rowStride / stride || lanes : 1;
  for (let lane = 0; lane < lanes; lane++) {
    addBytes(footprint, start + (Math.floor(lane / width) * rowStride + (lane % width) * stride) * bytes, bytes);
  }
}

function addSend(effect: Effect, [to, address, data]: Operand[], parsed: Parsed, registerBytes: number): void {
  const { comment, lanes } = parsed;
  const [, addressLength = 1, dataLength = 0] = /wr:(\d+)h?(?:\+(\d+))?/.exec(comment) ?? [];
  const [, result = 0, inBytes] = /rd:(\d+)( B)?/.exec(comment) ?? [];
  const whole = (address?.length ?? Number(addressLength)) * registerBytes;
  // The rest of an address's register is never set, and would seem live from that register's last use.
  const bits = /block2d/.test(comment) ? undefined : /\.a(32|64)/.exec(comment)?.[1];
  addBytes(effect.reads, address?.start, bits ? Math.min(whole, (lanes * Number(bits)) / 8) : whole);
  addBytes(effect.reads, data?.start, (data?.length ?? Number(dataLength)) * registerBytes);
  addBytes(effect.writes, to?.start, (inBytes ? Math.ceil(+result / registerBytes) : +result) * registerBytes);
  effect.addressAt = address?.start;
}

/** `dpas.DxR`: R rows of results, a packed D × lanes matrix, and R rows of D packed values. */
function addMatrix(effect: Effect, [to, sum, right, left]: Operand[], { operation, unit, lanes }: Parsed): void {
  const [depth, rows] = unit.split('x').map(Number);
  addBytes(effect.writes, to.start, rows * lanes * to.bytes);
  addBytes(effect.reads, sum.start, rows * lanes * sum.bytes);
  addBytes(effect.reads, right.start, depth * lanes * 4);
  addBytes(effect.reads, left.start, rows * depth * (operation === 'dpasw' ? 2 : 4));
}

export function effectOf(text: string, registerBytes: number): Effect {
  const parsed = parseInstruction(text);
  const { operation, predicated, lanes } = parsed;
  // A condition, as in `(lt)f0.0`, stands before the destination.
  const operands = operandsOf(parsed.operands.replace(/^\([a-z]+\)f\d\.\d/, ''), registerBytes);
  const effect: Effect = {
    reads: new Map(),
    writes: new Map(),
    conditional: predicated && operation !== 'sel',
    indirect: parsed.operands.includes('r['),
  };
  if (operation.startsWith('send')) addSend(effect, operands, parsed, registerBytes);
  else if (operation.includes('dpas') && operands.length >= 4) addMatrix(effect, operands, parsed);
  else {
    const to = WITHOUT_DESTINATION.test(operation) ? undefined : operands.shift();
    if (to) addRegion(effect.writes, to, lanes);
    for (const source of operands) addRegion(effect.reads, source, lanes);
  }
  return effect;
}
