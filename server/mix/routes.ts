import type { Route } from '../route.ts';

export const mixRoutes: Route[] = [];
