import {
  addEvents,
  createEventSet,
  destroyEventSet,
  listEventSets,
  readEventSet,
  resetEventSet,
  startEventSet,
  stopEventSet,
} from '../../../shared/api/event-sets.ts';
import { route, type Route } from '../../app/route.ts';
import { eventSets } from './event-sets.ts';

export const eventSetRoutes: Route[] = [
  route(createEventSet, ({ events, ...options }, { app, user }) =>
    app.get(eventSets).create({ ...options, owner: user.name }, events),
  ),
  route(listEventSets, (_, { app }) => ({ eventSets: app.get(eventSets).list() })),
  route(addEvents, ({ id, events }, { app, user }) => app.get(eventSets).use(id, user, (set) => set.add(events))),
  route(startEventSet, ({ id }, { app, user }) => app.get(eventSets).use(id, user, (set) => set.start())),
  route(readEventSet, ({ id }, { app, user }) => app.get(eventSets).use(id, user, (set) => set.read())),
  route(resetEventSet, ({ id }, { app, user }) => app.get(eventSets).use(id, user, (set) => set.reset())),
  route(stopEventSet, ({ id }, { app, user }) => app.get(eventSets).use(id, user, (set) => set.stop())),
  route(destroyEventSet, async ({ id }, { app, user }) => {
    await app.get(eventSets).destroy(id, user);
    return {};
  }),
];
