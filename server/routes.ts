import { alertRoutes } from './alerts/routes.ts';
import { compareRoutes } from './compare/routes.ts';
import { deviceRoutes } from './devices/routes.ts';
import { doctorRoutes } from './doctor/routes.ts';
import { isaRoutes } from './isa/routes.ts';
import { jobRoutes } from './jobs/routes.ts';
import { kernelRoutes } from './kernels/routes.ts';
import { metricRoutes } from './metrics/routes.ts';
import { mixRoutes } from './mix/routes.ts';
import { recordingRoutes } from './recordings/routes.ts';
import type { Route } from './route.ts';
import { selfCheckRoutes } from './self-check/routes.ts';
import { teamRoutes } from './team/routes.ts';
import { telemetryRoutes } from './telemetry/routes.ts';
import { timelineRoutes } from './timeline/routes.ts';
import { tracingRoutes } from './tracing/routes.ts';

/** Everything that the page, the CLI and programs can ask for. */
export const routes: Route[] = [
  ...deviceRoutes,
  ...jobRoutes,
  ...timelineRoutes,
  ...metricRoutes,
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
