import { alertRoutes } from '../alerts/routes.ts';
import { compareRoutes } from '../compare/routes.ts';
import { deviceRoutes } from '../devices/routes.ts';
import { doctorRoutes } from '../diagnostics/doctor/routes.ts';
import { isaRoutes } from '../kernels/isa/routes.ts';
import { jobRoutes } from '../app/job-routes.ts';
import { kernelRoutes } from '../kernels/routes.ts';
import { counterRoutes } from '../counters/routes.ts';
import { mixRoutes } from '../kernels/mix/routes.ts';
import { recordingRoutes } from '../recordings/routes.ts';
import type { Route } from '../app/route.ts';
import { selfCheckRoutes } from '../diagnostics/self-check/routes.ts';
import { teamRoutes } from '../team/routes.ts';
import { telemetryRoutes } from '../telemetry/routes.ts';
import { timelineRoutes } from './views/routes.ts';
import { tracingRoutes } from '../recordings/recorder/trace-routes.ts';
import { explainRoutes } from './views/explain-routes.ts';

/** Everything that the page, the CLI and programs can ask for. */
export const routes: Route[] = [
  ...deviceRoutes,
  ...jobRoutes,
  ...timelineRoutes,
  ...explainRoutes,
  ...counterRoutes,
  ...telemetryRoutes,
  ...alertRoutes,
  ...doctorRoutes,
  ...selfCheckRoutes,
  ...kernelRoutes,
  ...mixRoutes,
  ...isaRoutes,
  ...recordingRoutes,
  ...compareRoutes,
  ...tracingRoutes,
  ...teamRoutes,
];
