// The process in which Oclgrind compiles and runs a user's kernel.
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import { loadAddon } from '../../system/addons.ts';
import type { Step } from '../arguments/bind.ts';
import type { BufferPlan } from '../arguments/buffers.ts';
import { fillBuffer } from '../arguments/fill.ts';
import { Parent } from '../../system/process/parent.ts';
import type { MixAddon, StepSettings } from './addon.ts';
import type { Outcome, Refusal } from './answers.ts';

export interface MixRunner {
  prepare(plans: BufferPlan[]): void;
  /** Emits the fraction done. `watched` names the buffers in which to look for races. */
  execute(input: { settings: StepSettings; step: Step; watched: string[] }): Promise<Outcome | Refusal>;
}

const PROGRESS_STEP = 0.02;

// The plugin expects exactly these. Quick mode spares Oclgrind listing every work-group of a large launch.
for (const name of Object.keys(process.env)) {
  if (name.startsWith('OCLGRIND_') && name !== 'OCLGRIND_PCH_DIR') delete process.env[name];
}
Object.assign(process.env, { OCLGRIND_DATA_RACES: '1', OCLGRIND_QUICK: '1' });

function loadOclgrind(): MixAddon {
  try {
    return loadAddon<MixAddon>('mix');
  } catch (error) {
    throw new ZescopeError('environment', `The instruction mix needs Oclgrind. ${messageOf(error)}`, {
      fix: '`zescope doctor` says how to get it on this system.',
    });
  }
}

const parent = new Parent<number>();
let addon: MixAddon;
let buffers: { name: string; bytes: Uint8Array }[] = [];

parent.serve<MixRunner>(
  {
    prepare(plans) {
      addon = loadOclgrind();
      buffers = plans.map((plan) => ({ name: plan.name, bytes: fillBuffer(plan) }));
    },
    execute({ settings, step, watched }) {
      const args = step.args.map((argument) =>
        'buffer' in argument ? { buffer: buffers.findIndex(({ name }) => name === argument.buffer) } : argument,
      );
      const shared = buffers.map(({ name, bytes }) => ({ bytes, checkRaces: watched.includes(name) }));
      let reported = 0;
      return addon.execute({ ...settings, ...step, args, buffers: shared }, (fraction) => {
        if (fraction >= reported + PROGRESS_STEP) parent.emit((reported = Math.min(fraction, 1)));
      });
    },
  },
  // An ordinary exit would wait for a kernel that may never end.
  () => void process.kill(process.pid, 'SIGKILL'),
);
