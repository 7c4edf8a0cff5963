// The process in which a user's kernel is interpreted.
import { loadAddon } from '../../system/addons.ts';
import type { BufferPlan } from '../arguments/buffers.ts';
import { fillBuffer } from '../arguments/fill.ts';
import { Parent } from '../../system/process/parent.ts';
import type { MixAddon } from './addon.ts';
import type { Answer } from './answers.ts';
import { executeStep, type Model, type ModelSettings, type StepInput } from './execute.ts';
import { IrModule } from './ir/module.ts';
import { LazyBuffer, isFilledLazily } from './lazy-buffer.ts';
import { Refusal } from './refusal.ts';

export interface Preparation extends ModelSettings {
  ir: string;
  /** As the source's line markers name it. */
  mainFile: string;
  buffers: BufferPlan[];
}

export interface MixRunner {
  prepare(preparation: Preparation): void;
  /** Emits the fraction done. */
  execute(input: StepInput): Promise<Answer>;
}

const parent = new Parent<number>();
let model: Model;

parent.serve<MixRunner>(
  {
    prepare({ ir, mainFile, buffers, ...settings }) {
      model = {
        ...settings,
        addon: loadAddon<MixAddon>('mix'),
        module: new IrModule(ir, mainFile),
        buffers: new Map(
          buffers.map((plan) => [plan.name, isFilledLazily(plan) ? new LazyBuffer(plan) : fillBuffer(plan)]),
        ),
        shapes: new Map(buffers.map(({ name, image }) => [name, image])),
        variables: new Map(),
      };
    },
    execute: (input) =>
      executeStep(model, input, (fraction) => parent.emit(fraction)).catch((error: unknown) => {
        if (error instanceof Refusal) return { refusal: error.message, line: error.line ?? 0 };
        throw error;
      }),
  },
  // An ordinary exit would wait for a kernel that may never end.
  () => void process.kill(process.pid, 'SIGKILL'),
);
