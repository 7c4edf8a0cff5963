import type { Route } from '../route.ts';

export const telemetryRoutes: Route[] = [];
