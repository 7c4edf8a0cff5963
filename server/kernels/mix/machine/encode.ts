// Writes a graph as the numbers that native/mix/program.cc reads.
import type { Block, Value } from './graph.ts';
import { allocateRegisters, dropUnused } from './registers.ts';

export interface Program {
  code: Uint32Array;
  /** Of operations, which the code gives by number. */
  names: string[];
  registers: number;
  constants: BigUint64Array;
}

export function encode(blocks: Block[], width: number): Program {
  dropUnused(blocks);
  const registers = allocateRegisters(blocks);
  const code: number[] = [];
  const names = new Map<string, number>();
  const name = (text: string): number => names.get(text) ?? names.set(text, names.size).size - 1;
  const register = (value?: Value): number => (value ? registers.of.get(value)! * width : 0);
  const list = <Item>(items: Item[], write: (item: Item) => unknown): void => {
    code.push(items.length);
    items.forEach(write);
  };
  const values = (all: Value[]): void => list(all, (value) => code.push(register(value)));

  list(blocks, ({ operations, ending, selector, issues, edges }) => {
    list(operations, (operation) => {
      code.push(name(operation.code), operation.bits, operation.detail, name(operation.arithmetic));
      values(operation.outputs);
      values(operation.inputs);
    });
    code.push(name(ending), register(selector), issues.filter(({ kind, varying }) => kind === 'alu' && varying).length);
    list(edges, ({ value, target, moves }) => {
      code.push(register(value), target.index);
      values(moves.flatMap(({ to, from }) => [to, from]));
    });
  });
  const constants = BigUint64Array.from(registers.constants);
  return { code: Uint32Array.from(code), names: [...names.keys()], registers: registers.count, constants };
}
