// Benchmarks of kernels take these options:
//   --device D         where to run (default: the first device)
//   --prepare FILE     only write the jobs for an NVIDIA GPU, for a machine that has no clang
//   --from FILE        run jobs that --prepare wrote
import { readFileSync, writeFileSync } from 'node:fs';
import pino from 'pino';
import type { App } from '../../server/app/app.ts';
import { createApp } from '../../server/drivers/table.ts';
import { OWNER } from '../../server/app/users.ts';
import { prepareLaunch, type PreparedLaunch } from '../../server/kernels/run/prepare.ts';
import { withDevice, type DeviceSession } from '../../server/kernels/run/session.ts';
import { Workspace } from '../../server/kernels/process/workspace.ts';
import { makeScratchFolder } from '../../server/system/scratch-folder.ts';
import type { Launch } from '../../shared/kernels/launch.ts';
import { decodeFrame, encodeFrame } from '../../shared/protocol/frame.ts';

export const deviceOptions = {
  device: { type: 'string' },
  prepare: { type: 'string' },
  from: { type: 'string' },
} as const;

export type Prepare = (launch: Launch) => Promise<PreparedLaunch>;

export async function measureOnDevice<Jobs>(
  flags: Partial<Record<keyof typeof deviceOptions, string>>,
  prepareJobs: (onGpu: boolean, prepare: Prepare) => Promise<Jobs>,
  measure: (session: DeviceSession, jobs: Jobs, app: App) => Promise<void>,
): Promise<void> {
  const app = createApp(
    { mode: 'command', dataDir: makeScratchFolder('bench'), env: process.env },
    pino({ level: 'silent' }),
  );
  const { signal } = new AbortController();
  try {
    if (flags.prepare) {
      const target = { dialect: 'nvidia' as const, extensions: ['cl_khr_fp64'] };
      const jobs = await Workspace.use({ app, user: OWNER }, (workspace) =>
        prepareJobs(true, (launch) => prepareLaunch(workspace, launch, target)),
      );
      return writeFileSync(flags.prepare, encodeFrame(jobs));
    }
    const context = { user: OWNER, purpose: 'a benchmark', signal, report: () => {} };
    await withDevice(app, { device: flags.device, timeoutSeconds: 60 }, context, async (session) => {
      const { device, hardware } = session;
      const jobs = flags.from
        ? (decodeFrame(readFileSync(flags.from)) as Jobs)
        : await prepareJobs(hardware.dialect !== 'cpu' && !device.simulated, (launch) => session.prepare(launch));
      console.log(`${device.name}, ${device.driver}`);
      await measure(session, jobs, app);
    });
  } finally {
    await app.close();
  }
}
