// LLVM's textual IR, as far as clang 15 and later write it for OpenCL C. Attributes and flags are skipped unread, as
// they are what changes between versions.
import { Refusal } from '../refusal.ts';
import { VOID, arrayType, scalarType, structType, vectorType, type Type } from './types.ts';

export type Operand = {
  type: Type;
  /** What the pointer leads to, if the callee gets its own copy. */
  byValue?: Type;
} & (
  | { kind: 'local' | 'global'; name: string }
  | { kind: 'number'; bits: bigint }
  | { kind: 'zero' }
  | { kind: 'list'; items: Operand[] }
  | { kind: 'expression'; instruction: Instruction }
);

export interface Instruction {
  opcode: string;
  result?: string;
  /** Of the result, where the text states it, or else of the first operand. For `alloca`, of the variable. */
  type: Type;
  operands: Operand[];
  /** Where a branch goes, or whence a phi's operands come. */
  labels: string[];
  /** A comparison's predicate, or the function called. */
  name?: string;
  /** What `getelementptr` steps over. */
  element?: Type;
  /** Those of `extractvalue` and `insertvalue`. */
  indices?: number[];
  alignment?: number;
  /** The id of its debug location. */
  location?: string;
}

const TOKEN = /[c%@!]?"[^"]*"|[%@!#]?[-\w.$+]+|\S/g;
const TYPE_START = /^(i\d+|half|float|double|ptr|void|target|opaque|metadata|[[<{]|%.+)$/;
const CAST = /^(trunc|[sz]ext|fptrunc|fpext|fpto[su]i|[su]itofp|ptrtoint|inttoptr|bitcast|addrspacecast)$/;
const EXPRESSION = /^(getelementptr|add|sub|mul|shl|[la]shr|and|or|xor|icmp|select|extractelement)$/;
const ZERO = /^(false|null|undef|poison|zeroinitializer)$/;
const VALUE_START = /^([-\d%@[<{]|c"|true$|splat$)/;
const FLOAT_BITS: Record<string, number> = { half: 16, float: 32, double: 64 };

/** The bytes of a quoted string, in which LLVM writes all but printable ASCII in hexadecimal. */
export function unquote(quoted: string): Buffer {
  const text = quoted.slice(quoted.indexOf('"') + 1, -1);
  const byte = (_: string, code: string): string => (code === '\\' ? code : String.fromCharCode(parseInt(code, 16)));
  return Buffer.from(text.replace(/\\(\\|\w\w)/g, byte), 'latin1');
}

/** A name without its sigil. */
export const nameIn = (token: string): string => (token.endsWith('"') ? unquote(token).toString() : token.slice(1));

export function floatBits(value: number, bits: number): bigint {
  return bits === 32
    ? BigInt(new Uint32Array(Float32Array.of(value).buffer)[0])
    : new BigUint64Array(Float64Array.of(value).buffer)[0];
}

function numberBits(token: string, { kind, bits }: Type): bigint {
  if (kind !== 'float') return BigInt.asUintN(bits, BigInt(token));
  if (token.startsWith('0xH')) return BigInt(`0x${token.slice(3)}`);
  // A float in hexadecimal is written as the double of the same value.
  const value = token.startsWith('0x') ? new Float64Array(BigUint64Array.of(BigInt(token)).buffer)[0] : Number(token);
  return floatBits(value, bits);
}

/** Reads one line. */
export class LineReader {
  readonly #tokens: string[];
  readonly #namedType: (name: string) => Type;
  #at = 0;

  constructor(line: string, namedType: (name: string) => Type) {
    this.#tokens = line.match(TOKEN) ?? [];
    this.#namedType = namedType;
  }

  peek(ahead = 0): string {
    return this.#tokens[this.#at + ahead] ?? '';
  }

  next(): string {
    if (this.#at < this.#tokens.length) return this.#tokens[this.#at++];
    throw new Refusal(`the model cannot read this line of clang’s IR: ${this.#tokens.join(' ').slice(0, 200)}`);
  }

  accept(token: string): boolean {
    return this.peek() === token && Boolean(this.next());
  }

  skipPast(token: string): void {
    while (this.next() !== token);
  }

  /** Items between commas, and the token that closes them. */
  list<Item>(close: string, read: () => Item): Item[] {
    const items: Item[] = [];
    for (; !this.accept(close); this.accept(',')) items.push(read());
    return items;
  }

  #skipBrackets(): void {
    for (let depth = Number(this.accept('(')); depth > 0;) {
      const token = this.next();
      depth += Number(token === '(') - Number(token === ')');
    }
  }

  #skipAttribute(): void {
    if (this.next() === 'align') this.next();
    this.#skipBrackets();
  }

  #sequenceType(make: typeof arrayType): Type {
    const length = Number(this.next());
    const type = make(this.type(), length);
    this.next();
    return type;
  }

  /** The next type, after any attributes. */
  type(): Type {
    while (!TYPE_START.test(this.peek())) this.#skipAttribute();
    const token = this.next();
    if (token[0] === '%') return this.#namedType(token);
    if (token[0] === 'i') return scalarType('integer', Number(token.slice(1)));
    if (token in FLOAT_BITS) return scalarType('float', FLOAT_BITS[token]);
    if (token === '[') return this.#sequenceType(arrayType);
    if (token === '<' && !this.accept('{')) return this.#sequenceType(vectorType);
    if (token === '<' || token === '{') {
      const fields = this.list('}', () => this.type());
      return structType(fields, token === '<' && this.accept('>'));
    }
    if (token !== 'ptr' && token !== 'target') return VOID;
    const space = this.accept('addrspace') ? Number(this.peek(1)) : 0;
    this.#skipBrackets();
    return scalarType('pointer', 64, space);
  }

  /** A type, any attributes, and a value. */
  operand(): Operand {
    const type = this.type();
    let byValue: Type | undefined;
    const startsValue = (token: string): boolean =>
      [VALUE_START, ZERO, CAST, EXPRESSION].some((one) => one.test(token));
    while (!startsValue(this.peek())) {
      if (!this.accept('byval')) this.#skipAttribute();
      else [byValue] = (this.next(), this.list(')', () => this.type()));
    }
    return Object.assign(this.value(type), { byValue });
  }

  value(type: Type): Operand {
    const token = this.next();
    if (token[0] === '%' || token[0] === '@') return { type, kind: token[0] === '%' ? 'local' : 'global', name: token };
    if (/^[-\d]/.test(token)) return { type, kind: 'number', bits: numberBits(token, type) };
    if (token === 'true') return { type, kind: 'number', bits: 1n };
    if (ZERO.test(token)) return { type, kind: 'zero' };
    if (CAST.test(token) || EXPRESSION.test(token)) return { type, kind: 'expression', instruction: this.#body(token) };
    return { type, kind: 'list', items: this.#items(token, type) };
  }

  #items(opening: string, { element, length }: Type): Operand[] {
    if (opening[0] === 'c')
      return [...unquote(opening)].map((byte) => ({ type: element!, kind: 'number', bits: BigInt(byte) }));
    const items = (close: string): Operand[] => this.list(close, () => this.operand());
    if (opening === 'splat') return Array<Operand>(length).fill((this.next(), items(')')[0]));
    if (opening !== '<') return items(opening === '[' ? ']' : '}');
    if (!this.accept('{')) return items('>');
    const fields = items('}');
    this.next();
    return fields;
  }

  /** Whether a comma and another operand follow. */
  #hasMore(): boolean {
    return this.peek() === ',' && !/^(align$|!)/.test(this.peek(1)) && this.accept(',');
  }

  /** What follows the opcode of an instruction or a constant expression that only computes. */
  #body(opcode: string): Instruction {
    let name: string | undefined;
    while (!TYPE_START.test(this.peek()) && this.peek() !== '(') name = this.next();
    const bracketed = this.accept('(');
    const element = opcode === 'getelementptr' ? this.type() : undefined;
    if (element) this.next();
    const operands = [this.operand()];
    const indices: number[] = [];
    while (this.#hasMore()) {
      const isTyped = bracketed || /^(getelementptr|select|store|shufflevector|(extract|insert)\w+)$/.test(opcode);
      if (opcode.endsWith('value') && /^\d/.test(this.peek())) indices.push(Number(this.next()));
      else operands.push(isTyped ? this.operand() : this.value(operands[0].type));
    }
    const type = this.accept('to') ? this.type() : operands[0].type;
    if (bracketed) this.next();
    return { opcode, type, operands, labels: [], name, element, indices };
  }

  #call(): Instruction {
    const type = this.type();
    this.#skipBrackets();
    const name = this.next();
    if (name[0] !== '@') throw new Refusal(name === 'asm' ? 'it has inline assembly' : 'it calls through a pointer');
    const isHint = /^@llvm\.(dbg|lifetime|assume|experimental\.noalias|donothing|sideeffect)/.test(name);
    const operands = isHint ? [] : (this.next(), this.list(')', () => this.operand()));
    return { opcode: isHint ? 'hint' : 'call', type, name, operands, labels: [] };
  }

  #withoutTrailer(opcode: string): Instruction {
    const instruction: Instruction = { opcode, type: VOID, operands: [], labels: [] };
    const { operands, labels } = instruction;
    const label = (): number => labels.push((this.skipPast('label'), this.next()));
    switch (opcode) {
      case 'tail':
      case 'call':
        return this.#call();
      case 'alloca':
        return { ...instruction, type: this.type() };
      case 'load':
        return { ...instruction, type: this.type(), operands: [(this.next(), this.operand())] };
      case 'phi':
        instruction.type = this.type();
        do {
          operands.push((this.next(), this.value(instruction.type)));
          labels.push((this.next(), this.next()));
        } while ((this.next(), this.#hasMore()));
        return instruction;
      case 'br':
        if (this.peek() !== 'label') {
          operands.push(this.operand());
          label();
        }
        label();
        return instruction;
      case 'switch':
        operands.push(this.operand());
        label();
        this.next();
        this.list(']', () => (operands.push(this.operand()), label()));
        return instruction;
      case 'ret':
        return this.peek() === 'void' ? instruction : this.#body(opcode);
      case 'unreachable':
      case 'fence':
        return instruction;
      default:
        return this.#body(opcode);
    }
  }

  instruction(): Instruction {
    const result = this.peek(1) === '=' ? this.next() : undefined;
    this.accept('=');
    const instruction = this.#withoutTrailer(this.next());
    instruction.result = result;
    while (this.peek()) {
      const token = this.next();
      if (token === 'align') instruction.alignment = Number(this.next());
      if (token === '!dbg') instruction.location = this.next();
    }
    return instruction;
  }
}
