import { followJob } from '../../../../shared/api/jobs.ts';
import { modelMix } from '../../../../shared/api/mix.ts';
import type { LaunchInput } from '../../../../shared/kernels/launch.ts';
import { testApp } from '../../../testing/app.ts';

/** By default, one work-group of one sub-group of 16 lanes. */
export async function model(source: string, { files, ...launch }: Partial<LaunchInput> = {}, settings = {}, env = {}) {
  const { api } = testApp({ env });
  const request = {
    launch: { source: 'k.cl', files: { 'k.cl': source, ...files }, global: 16, ...launch },
    ...settings,
  };
  const mix = await followJob(api, await api.call(modelMix, request));
  /** The line that holds this text. */
  const lineOf = (text: string) => source.split('\n').findIndex((line) => line.includes(text)) + 1;
  return { ...mix, lineOf, at: (text: string) => mix.lines.find(({ line }) => line === lineOf(text)) };
}
