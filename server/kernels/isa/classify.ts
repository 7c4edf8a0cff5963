import type { Classification } from '../../../shared/kernels/isa/listing.ts';

/** An instruction as iga64 prints it: a predicate, the operation, its width, operands, and for a send a comment. */
const INSTRUCTION =
  /^(?:\((?<predicate>[^)]*)\)\s*)?(?<operation>[a-z_]\w*)(?:\.(?<unit>\S+))?\s*(?:\((?<lanes>\d+)\|M\d+\))?\s*(?<rest>.*)/;
const CONTROL = /^(goto|join|jmpi|if|else|endif|while|break|cont|calla?|ret|halt|brc|brd|nop|illegal)$/;
/** In the older messages, the descriptor's low byte names a surface, and these are special. */
const INCOHERENT_SURFACE = 0xfd;
const LOCAL_SURFACE = 0xfe;
const STATELESS_SURFACE = 0xff;

export interface Parsed {
  predicated: boolean;
  operation: string;
  /** What follows the operation's first dot: a send's shared function, or the shape of a `dpas`. */
  unit: string;
  lanes: number;
  operands: string;
  comment: string;
}

export function parseInstruction(text: string): Parsed {
  const { predicate = '', operation = '', unit = '', lanes = '0', rest = '' } = INSTRUCTION.exec(text)?.groups ?? {};
  const [operands, comment = ''] = rest.split('//');
  return { predicated: predicate.includes('f'), operation, unit, lanes: Number(lanes), operands, comment };
}

function spaceOf(unit: string, operands: string, comment: string): Classification['space'] {
  // On Xe3p, the last of the scalar register's addresses is that of the scratch surface.
  if (/scratch|\.ss\[| surf\[s0\.56\]/.test(comment)) return 'scratch';
  if (unit === 'slm') return 'local';
  if (/^(smpl|tgm)$/.test(unit) || /sampler|media block|\btyped/.test(comment)) return 'image';
  if (unit.startsWith('ugm')) return comment.includes('bti[255]') ? 'payload' : 'global';
  const surface = Number(operands.match(/\b0x[0-9a-f]{8}\b/gi)?.at(-1)) & 0xff;
  if (surface === LOCAL_SURFACE) return 'local';
  if (comment.includes('a64')) return 'global';
  // Buffers without a surface have 64-bit addresses, so what is left is the thread's own memory.
  if (surface === INCOHERENT_SURFACE && comment.includes('block read')) return 'payload';
  return surface === STATELESS_SURFACE ? 'scratch' : 'global';
}

function classifySend({ unit, operands, comment }: Parsed): Classification {
  if (operands.includes('EOT')) return { class: 'control' };
  if (unit === 'gtwy' || /fence|barrier|gateway/.test(comment)) return { class: 'sync' };
  // A prefetch has no destination either, so the comment decides where there is one.
  const writes = /write|store/.test(comment) || (operands.startsWith('null') && !/read|load/.test(comment));
  const direction = comment.includes('atomic') ? 'atomic' : writes ? 'write' : 'read';
  return { class: 'memory', space: spaceOf(unit, operands, comment), direction };
}

export function classify(text: string): Classification {
  const parsed = parseInstruction(text);
  const { operation, lanes } = parsed;
  if (operation.startsWith('send')) return classifySend(parsed);
  if (CONTROL.test(operation)) return { class: 'control' };
  if (operation === 'sync' || operation === 'wait') return { class: 'sync' };
  if (operation === 'math') return { class: 'math' };
  if (operation.includes('dpas')) return { class: 'matrix' };
  return { class: lanes === 1 ? 'scalar' : 'vector' };
}
