import { Refusal } from '../refusal.ts';
import { LineReader, nameIn, unquote, type Instruction, type Operand } from './syntax.ts';
import type { Type } from './types.ts';

export interface BasicBlock {
  label: string;
  /** The last ends it. */
  instructions: Instruction[];
}

export interface IrFunction {
  name: string;
  parameters: (Operand & { name: string })[];
  blocks: BasicBlock[];
}

export interface IrVariable {
  space: number;
  isConstant: boolean;
  initial: Operand;
}

export interface Place {
  line: number;
  column: number;
}

const field = (node: string, name: string): string | undefined =>
  new RegExp(`[( ]${name}: ("[^"]*"|[^,)]+)`).exec(node)?.[1];

/** A module of clang's textual IR. Each part is read when it is first asked for, as most of a large file is not. */
export class IrModule {
  /** The text after the name of each type, variable and metadata node. */
  readonly #definitions = new Map<string, string>();
  readonly #functionLines = new Map<string, string[]>();
  readonly #types = new Map<string, Type>();
  readonly #places = new Map<string, Place | undefined>();
  readonly #mainFile: string;

  /** `mainFile` is the one whose lines count, as the source's line markers name it. */
  constructor(text: string, mainFile: string) {
    this.#mainFile = mainFile;
    let body: string[] | undefined;
    for (const line of text.split('\n')) {
      if (line === '}') body = undefined;
      else if (body) body.push(line);
      else if (line.startsWith('define '))
        this.#functionLines.set(nameIn(/@("[^"]*"|[^(]+)/.exec(line)![0]), (body = [line]));
      else if (/^[%@!]/.test(line)) {
        const equals = line.indexOf(' = ');
        this.#definitions.set(line.slice(0, equals), line.slice(equals + 3));
      }
    }
  }

  readonly #namedType = (name: string): Type => {
    if (!this.#types.has(name)) this.#types.set(name, this.#reader(this.#definitions.get(name) ?? '').type());
    return this.#types.get(name)!;
  };

  #reader(line: string): LineReader {
    return new LineReader(line, this.#namedType);
  }

  variable(name: string): IrVariable {
    const text = this.#definitions.get(name) ?? 'external';
    if (text.startsWith('external')) throw new Refusal(`it uses ${nameIn(name)}, which is not defined as a variable`);
    const [, space = 0, kind] = /(?:addrspace\((\d)\) )?(?:externally_initialized )?\b(global|constant) /.exec(text)!;
    const reader = this.#reader(text);
    return { space: Number(space), isConstant: kind === 'constant', initial: reader.value(reader.type()) };
  }

  /** Undefined for a built-in, which is only declared. */
  function(name: string): IrFunction | undefined {
    const [heading, ...lines] = this.#functionLines.get(name) ?? [];
    if (!heading) return undefined;
    const reader = this.#reader(heading.replace(/^.*?@("[^"]*"|[^(]+)\(/, ''));
    const parameters = reader.list(')', () => reader.operand()) as IrFunction['parameters'];
    // The entry block has no label of its own, and takes the first number that is free.
    const blocks: BasicBlock[] = [{ label: `%${parameters.length}`, instructions: [] }];
    for (let at = 0; at < lines.length; at++) {
      let line = lines[at];
      if (line.startsWith('  switch')) while (!lines[at].startsWith('  ]')) line += lines[++at];
      const label = /^([^\s:]+):/.exec(line);
      if (label) blocks.push({ label: `%${label[1]}`, instructions: [] });
      else if (/^\s+[%a-z]/.test(line)) blocks.at(-1)!.instructions.push(this.#instruction(line));
    }
    return { name, parameters, blocks };
  }

  #instruction(line: string): Instruction {
    try {
      return this.#reader(line).instruction();
    } catch (error) {
      if (error instanceof Refusal) error.line = this.place(/!dbg (!\d+)/.exec(line)?.[1])?.line;
      throw error;
    }
  }

  /** Where a function is declared, if that is in the main file. */
  placeOf(name: string): Place | undefined {
    return this.place(/!dbg (!\d+)/.exec(this.#functionLines.get(name)?.[0] ?? '')?.[1]);
  }

  /** Undefined for a header's code, unless the optimizer has put it into the main file's. */
  place(id?: string): Place | undefined {
    if (id === undefined || this.#places.has(id)) return this.#places.get(id!);
    const node = this.#definitions.get(id) ?? '';
    const scope = field(node, 'file') ? node : (this.#definitions.get(field(node, 'scope') ?? '') ?? '');
    const file = field(this.#definitions.get(field(scope, 'file') ?? '') ?? '', 'filename');
    const [line, column] = ['line', 'column'].map((name) => Number(field(node, name) ?? 0));
    const isOwn = line > 0 && file && unquote(file).toString() === this.#mainFile;
    const place = isOwn ? { line, column } : this.place(field(node, 'inlinedAt'));
    this.#places.set(id, place);
    return place;
  }
}
