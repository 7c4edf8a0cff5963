import { runDoctor } from '../../../shared/api/doctor.ts';
import { route, type Route } from '../../app/route.ts';
import { examine } from './doctor.ts';

export const doctorRoutes: Route[] = [route(runDoctor, (_, { app }) => examine(app))];
