import {
  downloadBuffer,
  getGeneratedSource,
  getLaunchSchema,
  inspectSource,
  listExamples,
  runKernel,
  sweepKernel,
  viewBuffer,
  viewImage,
} from '../../shared/api/kernels.ts';
import { launchJsonSchema } from '../../shared/kernels/launch.ts';
import { jobs } from '../app/jobs.ts';
import { route, type Route } from '../app/route.ts';
import { readExamples } from './examples.ts';
import { generatedSource, inspect } from './inspect.ts';
import { outputs } from './run/outputs.ts';
import { sweep } from './run/sweep.ts';
import { run } from './verdict/run-job.ts';

export const kernelRoutes: Route[] = [
  route(listExamples, () => ({ examples: readExamples() })),
  route(getLaunchSchema, launchJsonSchema),
  route(inspectSource, ({ device, ...program }, call) => inspect(call, program, device)),
  route(getGeneratedSource, (request, call) => generatedSource(call, request)),
  route(runKernel, (request, { app, user }) =>
    app.get(jobs).start('run', user, (job, preview) => run(app, request, user, job, preview)),
  ),
  route(sweepKernel, (request, { app, user }) =>
    app.get(jobs).start('sweep', user, (job) => sweep(app, request, user, job)),
  ),
  route(viewBuffer, (input, { app }) => app.get(outputs).view(input.run, input.name, input.offset, input.limit)),
  route(viewImage, (input, { app }) => app.get(outputs).picture(input.run, input.name, input.slice)),
  route(downloadBuffer, (input, { app }) => app.get(outputs).download(input.run, input.name, input.format)),
];
