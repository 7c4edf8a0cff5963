// The requests whose work is bounded by a device or by a small limit.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestServer } from '../../server/testing/serve.ts';
import * as alerts from '../../shared/api/alerts.ts';
import { endLease, listDevices, listLeases } from '../../shared/api/devices.ts';
import { runDoctor } from '../../shared/api/doctor.ts';
import * as sets from '../../shared/api/event-sets.ts';
import { getFrequency, restoreFrequency, setFrequency } from '../../shared/api/frequency.ts';
import { cancelJob } from '../../shared/api/jobs.ts';
import * as metrics from '../../shared/api/metrics.ts';
import { startSelfCheck } from '../../shared/api/self-check.ts';
import * as team from '../../shared/api/team.ts';
import { getTelemetry, listEpisodes } from '../../shared/api/telemetry.ts';
import { API_PREFIX } from '../../shared/protocol/endpoint.ts';
import { GROUP } from '../live/lab.ts';
import { ask, type Requests } from './client.ts';

const device = 0;

async function useEventSet({ api }: TestServer): Promise<void> {
  const { id } = await api.call(sets.createEventSet, { device });
  await api.call(sets.addEvents, { id, events: [GROUP] });
  await api.call(sets.startEventSet, { id });
  await sleep(300);
  await api.call(sets.listEventSets, {});
  assert((await api.call(sets.readEventSet, { id })).values.length > 0);
  for (const endpoint of [sets.resetEventSet, sets.stopEventSet, sets.destroyEventSet])
    await api.call(endpoint, { id });
}

async function useAlerts({ api }: TestServer): Promise<void> {
  const receiver = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  await once(receiver, 'listening');
  await api.call(alerts.setWebhook, { url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}` });
  await api.call(alerts.testWebhook, {});
  await api.call(alerts.getWebhook, {});
  const rule = { condition: { type: 'threshold', series: '*', operator: '<', value: -1e300 } } as const;
  const { id } = await api.call(alerts.addRule, rule);
  await api.call(alerts.replaceRule, { ...rule, id, name: 'Never' });
  const watch = await api.call(alerts.startWatch, { rules: [rule] });
  await sleep(300);
  await api.call(alerts.listRules, {});
  assert.deepEqual(await api.call(alerts.listAlerts, {}), { alerts: [] });
  await api.call(alerts.endWatch, watch);
  await assert.rejects(api.call(alerts.readWatch, watch));
  await api.call(alerts.removeRule, { id });
  receiver.close().closeAllConnections();
}

async function useTeam({ api }: TestServer): Promise<void> {
  const name = 'guest';
  await api.call(team.getSession, {});
  await api.call(team.addUser, { name, role: 'viewer' });
  await api.call(team.setRole, { name, role: 'runner' });
  await api.call(team.inviteUser, { name });
  await api.call(team.revokeCredential, await api.call(team.createToken, { name }));
  await api.call(team.listUsers, {});
  await api.call(team.removeUser, { name });
  assert((await api.call(team.readAudit, { limit: 10_000 })).entries.length > 0);
}

export function onSettings(server: TestServer): Requests {
  const { api } = server;
  return {
    'the devices, their counters and their telemetry': async () => {
      await api.call(listDevices, {});
      await api.call(getTelemetry, {});
      await api.call(listEpisodes, {});
      await api.call(metrics.getCatalogue, { device });
      // This model of GPU samples no stalls.
      await assert.rejects(api.call(metrics.getStalls, { device }));
      await api.call(metrics.clearStalls, { device });
    },
    'the doctor': () => api.call(runDoctor, {}),
    'the OpenAPI document and Prometheus’s metrics': async () => {
      for (const path of [`${API_PREFIX}/openapi.json`, 'metrics']) assert(await (await ask(server, path)).text());
    },
    'an event set': () => useEventSet(server),
    'alert rules on every series, a watch and a webhook': () => useAlerts(server),
    'users, tokens and the audit log': () => useTeam(server),
    'a frequency range, and its lease': async () => {
      await api.call(getFrequency, { device });
      await api.call(setFrequency, { device, minMHz: 1000, maxMHz: 1000 });
      const { leases } = await api.call(listLeases, {});
      await api.call(endLease, { id: leases.find(({ resource }) => resource === 'frequency')!.id });
      await api.call(restoreFrequency, { device });
    },
  };
}

/** These end the viewers' stream. */
export const onStream = ({ api }: TestServer): Requests => ({
  'stop the stream, then start and cancel a self-check': async () => {
    await api.call(metrics.stopStreaming, { device });
    const { id } = await api.call(startSelfCheck, {});
    await sleep(1000);
    await api.call(cancelJob, { id });
  },
});
