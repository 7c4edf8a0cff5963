import type { Route } from '../route.ts';

export const timelineRoutes: Route[] = [];
