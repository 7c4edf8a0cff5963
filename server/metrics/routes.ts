import type { Route } from '../route.ts';

export const metricRoutes: Route[] = [];
