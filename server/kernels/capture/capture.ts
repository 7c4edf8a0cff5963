// Runs a program under the layer, and saves the launches that were asked for.
import { mkdirSync } from 'node:fs';
import { ZescopeError, errorCode, messageOf } from '../../../shared/base/errors.ts';
import type { App } from '../../app/app.ts';
import { OWNER } from '../../app/users.ts';
import { noClang, runClang } from '../source/clang.ts';
import { Workspace } from '../process/workspace.ts';
import { makeScratchFolder, removeScratchFolder } from '../../system/scratch-folder.ts';
import { saveLaunch, type LaunchId, type SavedLaunch } from './launch-file.ts';
import { Spool, layerPath, type SeenKernel, type Selection } from './spool.ts';

export interface Capture {
  exitCode: number;
  captured: SavedLaunch[];
  skipped: (LaunchId & { reason: string })[];
  /** Every kernel that the program launched, chosen or not. */
  kernels: Omit<SeenKernel, 'id'>[];
  warnings: string[];
}

const UNFINISHED = 'The program ended before this launch had finished and been saved.';

/** A missing layer or clang is better known before a long run than after it. */
async function checkTools(workspace: Workspace): Promise<void> {
  layerPath();
  const { code, stderr } = await runClang(workspace, ['-version']);
  if (code !== 0) throw new ZescopeError('environment', `clang failed: ${stderr.trim()}`, { fix: noClang.fix });
}

/** Inside the folder, so that buffers reach their place by a rename. */
function createSpool(folder: string): Spool {
  try {
    mkdirSync(folder, { recursive: true });
    return new Spool(makeScratchFolder('capture', folder));
  } catch (error) {
    const cause = errorCode(error) === 'EEXIST' ? 'it is not a folder' : messageOf(error);
    throw new ZescopeError('input', `Cannot write to ${folder}: ${cause}.`);
  }
}

function whatWasMissed(spool: Spool, seen: SeenKernel[], chosen: SeenKernel[], selection: Selection): string[] {
  if (!spool.wasLoaded()) {
    return [
      'Nothing was captured: the program did not use OpenCL, or its loader does not know OPENCL_LAYERS ' +
        '(ocl-icd does from 2.3.0).',
    ];
  }
  if (seen.length === 0) return ['Nothing was captured: the program launched no OpenCL kernel.'];
  const names = seen.map(({ name }) => name);
  const absent = selection.kernels.filter((name) => !names.includes(name));
  const last = Math.max(...selection.launches);
  return [
    ...absent.map((name) => `The program launched no kernel "${name}". It launched: ${names.join(', ')}.`),
    ...chosen
      .filter(({ launches }) => launches < last)
      .map(({ name, launches }) => `${name} has no launch ${last}: its last was launch ${launches}.`),
  ];
}

async function collect(
  workspace: Workspace,
  spool: Spool,
  selection: Selection,
  folder: string,
): Promise<Omit<Capture, 'exitCode'>> {
  const seen = spool.kernels();
  const chosen = seen.filter(({ name }) => selection.kernels.length === 0 || selection.kernels.includes(name));
  const captured: Capture['captured'] = [];
  const skipped: Capture['skipped'] = [];
  for (const kernel of chosen) {
    for (const launch of selection.launches.filter((number) => number <= kernel.launches)) {
      const id = { kernel: kernel.name, launch };
      try {
        const spooled = spool.launch(kernel, launch);
        if (spooled) captured.push(await saveLaunch(workspace, id, spooled, folder));
        else skipped.push({ ...id, reason: UNFINISHED });
      } catch (error) {
        skipped.push({ ...id, reason: messageOf(error) });
      }
    }
  }
  const kernels = seen.map(({ name, launches }) => ({ name, launches }));
  return { captured, skipped, kernels, warnings: whatWasMissed(spool, seen, chosen, selection) };
}

/** `run` starts the program with the environment that it is given, and resolves to its exit code. */
export function capture(
  app: App,
  selection: Selection,
  folder: string,
  run: (env: NodeJS.ProcessEnv) => Promise<number>,
): Promise<Capture> {
  // No signal: Ctrl-C ends the program, and what it had launched is still saved.
  return Workspace.use({ app, user: OWNER }, async (workspace) => {
    await checkTools(workspace);
    const spool = createSpool(folder);
    try {
      const exitCode = await run(spool.environment(app.config.env, selection));
      return { exitCode, ...(await collect(workspace, spool, selection, folder)) };
    } finally {
      await removeScratchFolder(spool.folder);
    }
  });
}
