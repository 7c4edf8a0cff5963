import type { Api } from '../../../shared/protocol/endpoint.ts';
import { createEventSet, destroyEventSet, readEventSet, startEventSet } from '../../../shared/api/event-sets.ts';

const IDLE_SECONDS = 60;
const KEEP_ALIVE_MS = 20_000;

/** Resolves once the last samples are in. */
export type StopCounting = (() => Promise<void>) & { eventSet: string };

/**
 * Streams events for a command. An event set leaves the user's live selection alone, and a server ends it by itself
 * when the command is killed.
 */
export async function startCounting(api: Api, request: { events: string[]; device: string }): Promise<StopCounting> {
  const { id } = await api.call(createEventSet, { ...request, idleSeconds: IDLE_SECONDS });
  const call = (endpoint: typeof readEventSet | typeof destroyEventSet): Promise<unknown> =>
    api.call(endpoint, { id }).catch(() => {});
  await api.call(startEventSet, { id }).catch(async (error: unknown) => {
    await call(destroyEventSet);
    throw error;
  });
  const keepingAlive = setInterval(() => void call(readEventSet), KEEP_ALIVE_MS);
  const stop = async (): Promise<void> => {
    clearInterval(keepingAlive);
    await call(destroyEventSet);
  };
  return Object.assign(stop, { eventSet: id });
}
