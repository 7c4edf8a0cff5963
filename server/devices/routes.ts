import { listDevices } from '../../shared/api/devices.ts';
import { route, type Route } from '../route.ts';
import { deviceRegistry } from './registry.ts';

export const deviceRoutes: Route[] = [route(listDevices, (_, { app }) => app.get(deviceRegistry).list())];
