import { endLease, listDevices, listLeases } from '../../../shared/api/devices.ts';
import { ALL_DEVICES, stopStreaming } from '../../../shared/api/metrics.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { CliCommand } from '../command.ts';
import { requireServer, type Outcome, type Session } from '../session.ts';
import { formatTable, prose } from '../terminal/table.ts';

const SERVER_ONLY = 'Leases belong to a running server.';

async function list(session: Session): Promise<Outcome> {
  const api = requireServer(session, SERVER_ONLY);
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
  const headings = ['Id', 'Device', 'Resource', 'User', 'State', prose('For')];
  return { json: { leases }, text: () => formatTable(headings, rows) || 'Nobody holds a lease.' };
}

async function end(session: Session, id: string): Promise<Outcome> {
  const json = await requireServer(session, SERVER_ONLY).call(endLease, { id });
  return { json, text: () => `Ended the ${json.resource} lease of ${json.owner} for ${json.purpose}.` };
}

async function release(session: Session): Promise<Outcome> {
  const { device = ALL_DEVICES } = session.options;
  const json = await requireServer(session, SERVER_ONLY).call(stopStreaming, { device, everyone: true });
  return { json, text: () => 'The counters stay free until someone asks for them.' };
}

export const leasesCommand = (): CliCommand =>
  new CliCommand(
    'leases',
    'see and end who holds a server’s devices',
    'It works through the data folder’s server or --server.',
  )
    .onDataFolder()
    .addSubcommands(
      new CliCommand('list', 'list holders and queues').examples('zescope leases list').runs(list),
      new CliCommand('end', 'end a lease, or a request that waits for one')
        .argument('<id>', 'from `zescope leases list`')
        .examples('zescope leases end ID')
        .runs(end),
      new CliCommand('release', 'free the counters for an outside profiler', 'Those of --device, or of all devices.')
        .examples('zescope leases release --device 0')
        .runs(release),
    );
