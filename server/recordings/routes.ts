import type { Route } from '../route.ts';

export const recordingRoutes: Route[] = [];
