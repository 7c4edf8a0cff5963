import type { Route } from '../route.ts';

export const kernelRoutes: Route[] = [];
