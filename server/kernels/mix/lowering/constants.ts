import type { IrModule } from '../ir/module.ts';
import { nameIn, type Operand } from '../ir/syntax.ts';
import { LOCAL_SPACE, memberOf, scalarsIn } from '../ir/types.ts';
import { Refusal } from '../refusal.ts';
import type { Graph, Value } from '../machine/graph.ts';
import { compute } from '../machine/instructions.ts';
import type { Objects } from '../machine/objects.ts';

/** What is known before a kernel runs: literals, arguments, and the variables outside any work-item. */
export class Constants {
  readonly #module: IrModule;
  readonly #graph: Graph;
  readonly #objects: Objects;
  readonly #addresses = new Map<string, bigint>();

  constructor(module: IrModule, graph: Graph, objects: Objects) {
    this.#module = module;
    this.#graph = graph;
    this.#objects = objects;
  }

  value(operand: Operand): Value[] {
    const graph = this.#graph;
    switch (operand.kind) {
      case 'number':
        return [graph.value(operand.bits)];
      case 'zero':
        return Array<Value>(scalarsIn(operand.type)).fill(graph.value(0));
      case 'list':
        return operand.items.flatMap((item) => this.value(item));
      case 'expression':
        return compute(
          graph,
          operand.instruction,
          operand.instruction.operands.map((inner) => this.value(inner)),
        );
      default:
        return [graph.value(this.#addresses.get(operand.name) ?? this.#addVariable(operand.name))];
    }
  }

  /** From an address, or a value's bytes. */
  argument({ type, byValue }: Operand, given: bigint | Uint8Array): Value[] {
    if (typeof given === 'bigint') return [this.#graph.value(given)];
    if (byValue) return [this.#graph.value(this.#objects.share('an argument', 'literal', given, false))];
    const size = type.bits / 8;
    return Array.from({ length: type.length }, (_, at) => {
      const bytes = given.subarray(at * size, (at + 1) * size);
      return this.#graph.value(bytes.reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n));
    });
  }

  #addVariable(symbol: string): bigint {
    const { space, isConstant, initial } = this.#module.variable(symbol);
    const name = nameIn(symbol);
    const kept = this.#objects.programVariables.get(name);
    const bytes = kept ?? this.#objects.allocate(initial.type.size);
    const isLiteral = /^(__const\.|\.str|switch\.table)/.test(name);
    const kind = space === LOCAL_SPACE ? 'local' : isLiteral ? 'literal' : 'global';
    // A variable in a function is named after both.
    const address = this.#objects.share(name.split('.')[1] ?? name, kind, bytes, !isConstant);
    this.#addresses.set(symbol, address);
    if (!kept) this.#write(initial, bytes);
    if (kind === 'global' && !isConstant) this.#objects.programVariables.set(name, bytes);
    return address;
  }

  #write(operand: Operand, bytes: Uint8Array): void {
    if (operand.kind === 'zero') return;
    if (operand.kind === 'list')
      return operand.items.forEach((item, at) => this.#write(item, bytes.subarray(memberOf(operand.type, at).offset)));
    const [{ constant }] = this.value(operand);
    if (constant === undefined) throw new Refusal('the model cannot work out the first value of a variable');
    for (let at = 0; at < operand.type.size; at++) bytes[at] = Number((constant >> BigInt(8 * at)) & 255n);
  }
}
