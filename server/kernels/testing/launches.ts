import { followJob } from '../../../shared/api/jobs.ts';
import { runKernel } from '../../../shared/api/kernels.ts';
import { launch, type LaunchInput } from '../../../shared/kernels/launch.ts';
import type { Api } from '../../../shared/protocol/endpoint.ts';
import { testApp } from '../../testing/app.ts';
import { inspectProgram } from '../source/compile.ts';
import type { Target } from '../source/target.ts';
import { OWNER } from '../../app/users.ts';
import { Workspace } from '../process/workspace.ts';

/** A launch of some text, as the file k.cl. */
export const launchOf = (text: string, fields: Partial<LaunchInput> = {}) =>
  launch.parse({ source: 'k.cl', global: 1, ...fields, files: { 'k.cl': text, ...fields.files } });

export const inWorkspace = <Result>(work: (workspace: Workspace) => Promise<Result>) =>
  Workspace.use({ app: testApp().app, user: OWNER }, work);

export const inspect = (text: string, fields?: Partial<LaunchInput>, target?: Target) =>
  inWorkspace((workspace) => inspectProgram(workspace, launchOf(text, fields), target));

export async function run(api: Api, given: LaunchInput, options: object = {}) {
  return followJob(api, await api.call(runKernel, { device: 'cpu', warmup: 1, repeats: 3, ...options, launch: given }));
}
