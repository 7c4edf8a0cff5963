import type { Command } from 'commander';
import { endLease, listDevices, listLeases } from '../../../shared/api/devices.ts';
import type { Api } from '../../../shared/api/endpoint.ts';
import { ALL_DEVICES, stopStreaming } from '../../../shared/api/metrics.ts';
import { ZescopeError } from '../../../shared/errors.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { defineAction, type Outcome, type Session } from '../session.ts';
import { examples, formatTable, printable } from '../text.ts';

function serverOf({ api, options }: Session<object>): Api {
  if (options.server) return api;
  throw new ZescopeError('input', 'Leases belong to a running server.', { fix: 'Name it with `--server URL`.' });
}

async function list(session: Session<object>): Promise<Outcome> {
  const api = serverOf(session);
  const [all, { devices }] = await Promise.all([api.call(listLeases, {}), api.call(listDevices, {})]);
  const only = session.options.device && findDevice(devices, session.options.device).uuid;
  const leases = all.leases.filter(({ device }) => !only || device === only);
  const rows = leases.map(({ id, device, resource, owner, position, purpose }) => [
    id,
    devices.find(({ uuid }) => uuid === device)?.index ?? device,
    resource,
    owner,
    position === 0 ? 'holds' : `waits (${position})`,
    purpose,
  ]);
  const header = ['Id', 'Device', 'Resource', 'User', 'State', 'For'];
  return { json: { leases }, text: () => (rows.length > 0 ? formatTable(header, rows) : 'Nobody holds a lease.') };
}

export function addLeaseCommands(program: Command): void {
  const leases = program
    .command('leases')
    .description('see and end who holds a server’s devices')
    .addHelpText('after', examples('zescope leases --server URL', 'zescope leases release --device 0 --server URL'));

  defineAction(leases.command('list', { isDefault: true }).description('list holders and queues'), list);

  defineAction<object, [string]>(
    leases.command('end <id>').description('end a lease or a place in a queue'),
    async (session, id) => {
      const json = await serverOf(session).call(endLease, { id });
      return { json, text: () => printable(`Ended the ${json.resource} lease of ${json.owner} for ${json.purpose}.`) };
    },
  );

  defineAction(
    leases.command('release').description('free the counters of --device, or of all devices, for an outside profiler'),
    async (session) => {
      const device = session.options.device ?? ALL_DEVICES;
      const json = await serverOf(session).call(stopStreaming, { device, everyone: true });
      return { json, text: () => 'The counters stay free until someone asks for them.' };
    },
  );
}
