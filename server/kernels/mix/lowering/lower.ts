// From clang's IR to the machine's graph.
import { callBuiltin } from '../builtins/index.ts';
import type { Surroundings } from '../builtins/call.ts';
import { controlFlowOf, type ControlFlow } from '../ir/control-flow.ts';
import type { BasicBlock, IrFunction, IrModule } from '../ir/module.ts';
import { nameIn, type Instruction, type Operand } from '../ir/syntax.ts';
import { GENERIC_SPACE, isAggregate, memberOf, scalarsIn, type Type } from '../ir/types.ts';
import { Refusal } from '../refusal.ts';
import { Constants } from './constants.ts';
import type { Graph, Pointer, Value } from '../machine/graph.ts';
import { compute, countComputation } from '../machine/instructions.ts';
import { objectNumberOf, type Objects } from '../machine/objects.ts';
import {
  findVariables,
  meet,
  openLoop,
  slotsAssignedIn,
  type Arrival,
  type Contents,
  type Variables,
} from './variables.ts';

/** What all calls of a function share. */
interface Analysis extends IrFunction, ControlFlow {
  variables: Variables;
  inMainFile: boolean;
  byLabel: Map<string, BasicBlock>;
}

/** One inlined call. */
interface Frame {
  analysis: Analysis;
  values: Map<string, Value[]>;
  /** The space that each pointer had, of those that were just cast to generic. */
  castFrom: Map<string, number | undefined>;
  contents: Contents;
  /** By the label that they lead to. */
  arrivals: Map<string, Arrival[]>;
  returns: Arrival[];
}

export class Lowering {
  readonly #module: IrModule;
  readonly #graph: Graph;
  readonly #objects: Objects;
  readonly #surroundings: Surroundings;
  readonly #constants: Constants;
  readonly #asWritten: boolean;
  readonly #analyses = new Map<string, Analysis | undefined>();
  readonly #callers = new Set<string>();

  constructor(module: IrModule, surroundings: Surroundings, asWritten: boolean) {
    this.#module = module;
    this.#graph = surroundings.graph;
    this.#objects = surroundings.objects;
    this.#surroundings = surroundings;
    this.#constants = new Constants(module, this.#graph, this.#objects);
    this.#asWritten = asWritten;
  }

  /** Each argument is an address, or a value's bytes. */
  kernel(name: string, args: (bigint | Uint8Array)[]): void {
    const graph = this.#graph;
    graph.place = this.#module.placeOf(name) ?? graph.place;
    try {
      const analysis = this.#analyse(name);
      if (analysis?.parameters.length !== args.length) throw new Refusal('clang’s IR has no such kernel');
      this.#inline(
        analysis,
        analysis.parameters.map((parameter, at) => this.#constants.argument(parameter, args[at])),
      );
    } catch (error) {
      if (error instanceof Refusal) error.line ??= graph.place.line;
      throw error;
    }
  }

  #analyse(name: string): Analysis | undefined {
    if (!this.#analyses.has(name)) {
      const definition = this.#module.function(name);
      const analysis = definition && {
        ...definition,
        ...controlFlowOf(definition, this.#asWritten),
        variables: findVariables(definition.blocks),
        inMainFile: this.#module.placeOf(name) !== undefined,
        byLabel: new Map(definition.blocks.map((block) => [block.label, block])),
      };
      this.#analyses.set(name, analysis);
    }
    return this.#analyses.get(name);
  }

  #zeros(length: number): Value[] {
    return Array<Value>(length).fill(this.#graph.value(0));
  }

  #addPrivate({ size }: Type): Value {
    return this.#graph.value(this.#objects.addPrivate(size, this.#graph.block.index));
  }

  /** Undefined if it never returns. */
  #inline(analysis: Analysis, args: Value[][]): Value[] | undefined {
    const graph = this.#graph;
    if (this.#callers.has(analysis.name)) throw new Refusal(`${analysis.name} calls itself, which OpenCL C forbids`);
    this.#callers.add(analysis.name);
    const contents = analysis.variables.lengths.map((length) => this.#zeros(length));
    const frame: Frame = {
      analysis,
      values: new Map(),
      castFrom: new Map(),
      contents,
      arrivals: new Map(),
      returns: [],
    };
    this.#objects.during(() => {
      analysis.parameters.forEach(({ name, byValue }, at) => {
        const own = byValue && this.#addPrivate(byValue);
        if (own) graph.copy({ address: own }, { address: args[at][0] }, byValue.size);
        frame.values.set(name, own ? [own] : args[at]);
      });
      this.#body(frame);
    });
    this.#callers.delete(analysis.name);
    if (frame.returns.length > 0) return meet(graph, frame.returns)[0];
    graph.startBlock();
    return undefined;
  }

  #body(frame: Frame): void {
    const graph = this.#graph;
    const { order, loops, variables } = frame.analysis;
    const caller = { ...graph.place, column: 0 };
    const take = ({ label }: BasicBlock): Arrival[] => frame.arrivals.get(label)!.splice(0);
    const open: { last: number; close: () => void }[] = [];
    order.forEach((block, at) => {
      if (at > 0) frame.contents = meet(graph, take(block));
      if (loops.has(block)) {
        const last = order.indexOf(loops.get(block)!, at);
        const { contents, close } = openLoop(
          graph,
          frame.contents,
          slotsAssignedIn(order.slice(at, last + 1), variables),
        );
        frame.contents = contents;
        open.push({ last, close: () => close(take(block)) });
      }
      for (const instruction of block.instructions) {
        // A header's code counts at the line that called it, and code without a line at that of the code before it.
        graph.place = this.#module.place(instruction.location) ?? (frame.analysis.inMainFile ? graph.place : caller);
        const result = this.#instruction(frame, block, instruction);
        if (result && instruction.result) frame.values.set(instruction.result, result);
      }
      while (open.length > 0 && open.at(-1)!.last <= at) open.pop()!.close();
    });
  }

  #value(frame: Frame, operand: Operand): Value[] {
    return operand.kind === 'local' ? frame.values.get(operand.name)! : this.#constants.value(operand);
  }

  /** A pointer that is cast to generic only for this use still has its own space. */
  #spaceOf(frame: Frame, operand: Operand): number | undefined {
    if (operand.kind === 'local' && frame.castFrom.has(operand.name)) return frame.castFrom.get(operand.name);
    const isCast = operand.kind === 'expression' && operand.instruction.opcode === 'addrspacecast';
    return isCast && operand.type.space === GENERIC_SPACE
      ? operand.instruction.operands[0].type.space
      : operand.type.space;
  }

  #pointer(frame: Frame, operand: Operand): Pointer {
    return { address: this.#value(frame, operand)[0], space: this.#spaceOf(frame, operand) };
  }

  readonly #isPrivate = (address: Value): boolean => {
    const { constant } = address.origins?.length === 1 ? address.origins[0] : address;
    return constant !== undefined && this.#objects.all[objectNumberOf(constant)]?.space === 'private';
  };

  #instruction(frame: Frame, block: BasicBlock, instruction: Instruction): Value[] | void {
    const graph = this.#graph;
    const { opcode, operands, type, result } = instruction;
    const { slots } = frame.analysis.variables;
    const slotOf = (pointer: Operand): number | undefined =>
      pointer.kind === 'local' ? slots.get(pointer.name) : undefined;
    const isVariable = (pointer: Operand): boolean =>
      slotOf(pointer) !== undefined && pointer.kind === 'local' && !frame.values.has(pointer.name);
    switch (opcode) {
      case 'hint':
      case 'fence':
        return;
      case 'alloca':
        return slots.has(result!) ? undefined : [this.#addPrivate(type)];
      case 'phi':
        return frame.contents[slots.get(result!)!].slice(0, scalarsIn(type));
      case 'load':
        if (isVariable(operands[0])) return frame.contents[slotOf(operands[0])!].slice(0, type.length);
        return this.#load(this.#pointer(frame, operands[0]), type, instruction.alignment);
      case 'store': {
        const values = this.#value(frame, operands[0]);
        if (isVariable(operands[1])) return assign(frame.contents, slotOf(operands[1])!, values);
        return this.#store(this.#pointer(frame, operands[1]), type, values, instruction.alignment);
      }
      case 'call':
        return this.#call(frame, instruction);
      case 'br':
      case 'switch':
        return this.#branch(frame, block, instruction);
      case 'ret':
        return void frame.returns.push({
          edge: graph.addEdge(),
          contents: [operands.flatMap((one) => this.#value(frame, one))],
        });
      case 'unreachable':
        return void Object.assign(graph.block, { ending: opcode, line: graph.place.line });
    }
    if (opcode === 'addrspacecast' && type.space === GENERIC_SPACE) frame.castFrom.set(result!, operands[0].type.space);
    const values = operands.map((operand) => this.#value(frame, operand));
    const results = compute(graph, instruction, values);
    countComputation(graph, instruction, values, this.#isPrivate);
    return results;
  }

  #members({ address, space }: Pointer, whole: Type): { pointer: Pointer; type: Type }[] {
    return Array.from({ length: whole.length }, (_, at) => {
      const { type, offset } = memberOf(whole, at);
      return { pointer: { address: this.#graph.offset(address, offset), space }, type };
    });
  }

  #load(pointer: Pointer, type: Type, alignment?: number): Value[] {
    if (isAggregate(type))
      return this.#members(pointer, type).flatMap((member) => this.#load(member.pointer, member.type));
    return this.#graph.load(pointer, Math.ceil(type.bits / 8) * 8, { alignment, run: type.length });
  }

  #store(pointer: Pointer, type: Type, values: Value[], alignment?: number): void {
    if (!isAggregate(type)) return this.#graph.store(pointer, Math.ceil(type.bits / 8) * 8, values, { alignment });
    const rest = [...values];
    for (const member of this.#members(pointer, type))
      this.#store(member.pointer, member.type, rest.splice(0, scalarsIn(member.type)));
  }

  #call(frame: Frame, { name, operands, type }: Instruction): Value[] {
    const symbol = nameIn(name!);
    const args = operands.map((operand) => this.#value(frame, operand));
    const callee = this.#analyse(symbol);
    if (callee) return this.#inline(callee, args) ?? this.#zeros(scalarsIn(type));
    const types = operands.map((operand) => ({ ...operand.type, space: this.#spaceOf(frame, operand) }));
    return callBuiltin(symbol, { ...this.#surroundings, args, types, result: type });
  }

  #branch(frame: Frame, from: BasicBlock, { opcode, operands, labels }: Instruction): void {
    const graph = this.#graph;
    const [selector, ...cases] = operands.map((operand) => this.#value(frame, operand)[0]);
    if (selector) {
      graph.count('branch');
      Object.assign(graph.block, { selector, line: graph.place.line });
    }
    // A switch names its default first.
    const targets = opcode === 'switch' ? [...labels.slice(1), labels[0]] : labels;
    targets.forEach((label, at) => {
      const contents = [...frame.contents];
      for (const phi of frame.analysis.byLabel.get(label)!.instructions) {
        if (phi.opcode !== 'phi') break;
        const value = this.#value(frame, phi.operands[phi.labels.indexOf(from.label)]);
        assign(contents, frame.analysis.variables.slots.get(phi.result!)!, value);
      }
      if (!frame.arrivals.has(label)) frame.arrivals.set(label, []);
      frame.arrivals
        .get(label)!
        .push({ edge: graph.addEdge(opcode === 'switch' ? cases[at] : graph.value(1)), contents });
    });
  }
}

function assign(contents: Contents, slot: number, values: Value[]): void {
  contents[slot] = [...values, ...contents[slot].slice(values.length)];
}
