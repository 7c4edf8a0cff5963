import { Argument } from 'commander';
import { roles, type Role } from '../../../shared/protocol/endpoint.ts';
import * as team from '../../../shared/api/team.ts';
import { parseDuration } from '../../../shared/base/units.ts';
import { lastUrl } from '../../app/data-folder.ts';
import { CliCommand } from '../command.ts';
import { duration, option, wholeNumber } from '../options/values.ts';
import type { Outcome, Session } from '../session.ts';
import { formatTable, prose } from '../terminal/table.ts';
import { formatMoment } from '../terminal/text.ts';

const NAME = ['<name>', 'the user'] as const;

function userTable(users: team.Account[]): string {
  const rows = users.flatMap(({ name, role, credentials }) => {
    const held = credentials.map(({ kind, id, expiresAt, label }) => [
      kind,
      id,
      expiresAt?.slice(0, 10) ?? 'never',
      label,
    ]);
    return (held.length > 0 ? held : [[]]).map((credential) => [name, role, ...credential]);
  });
  return formatTable(['User', 'Role', 'Credential', 'Id', 'Expires', prose('Label')], rows);
}

async function list({ api }: Session): Promise<Outcome> {
  const json = await api.call(team.listUsers, {});
  return { json, text: () => userTable(json.users) || 'There is only the owner.' };
}

async function invite({ api, app, options }: Session, name: string): Promise<Outcome> {
  const issued = await api.call(team.inviteUser, { name });
  const server = new URL(options.server instanceof URL ? options.server : lastUrl(app.config.dataDir));
  server.search = '';
  const link = team.invitationLink(server, issued.secret);
  return {
    json: { ...issued, link },
    text: () => `Send ${issued.user} this link. It works once, within a week.\n${link}`,
  };
}

async function add(session: Session<{ role: Role }>, name: string): Promise<Outcome> {
  await session.api.call(team.addUser, { name, role: session.options.role });
  return invite(session, name);
}

async function setRole({ api }: Session, name: string, role: Role): Promise<Outcome> {
  const json = await api.call(team.setRole, { name, role });
  return { json, text: () => userTable([json]) };
}

async function createToken(
  { api, options }: Session<{ label?: string; expires?: number }>,
  name: string,
): Promise<Outcome> {
  const lifetimeDays = options.expires && options.expires / parseDuration('1d');
  const json = await api.call(team.createToken, { name, label: options.label, lifetimeDays });
  return { json, text: () => json.secret };
}

async function revoke({ api }: Session, id: string): Promise<Outcome> {
  const json = await api.call(team.revokeCredential, { id });
  return { json, text: () => `Revoked that ${json.kind} of ${json.user}.` };
}

async function remove({ api }: Session, name: string): Promise<Outcome> {
  const json = await api.call(team.removeUser, { name });
  return { json, text: () => `Removed ${json.name}.` };
}

async function audit({ api, options: { limit } }: Session<{ limit?: number }>): Promise<Outcome> {
  const json = await api.call(team.readAudit, { limit });
  const rows = json.entries.map(({ at, user, address, action, outcome, detail }) => [
    formatMoment(at),
    user,
    address,
    outcome,
    `${action} ${detail}`,
  ]);
  const headings = ['When', 'User', 'From', prose('Outcome'), prose('Action')];
  return { json, text: () => formatTable(headings, rows) || 'The log is empty.' };
}

/** It writes to the database itself, which a server follows, so that it also works when that server is stuck. */
export const usersCommand = (): CliCommand =>
  new CliCommand(
    'users',
    'manage users and their tokens, and read the audit log',
    'It works on the server’s data folder, or through --server.',
  ).addSubcommands(
    new CliCommand('list', 'list users and their credentials').examples('zescope users list').runs(list),
    new CliCommand('add', 'add a user, and print their invitation link')
      .argument(...NAME)
      .addOptions(option('--role <role>', 'what they may do').choices(roles).default('viewer'))
      .examples('zescope users add ci --role runner')
      .runs(add),
    new CliCommand('role', 'change a user’s role')
      .argument(...NAME)
      .addArgument(new Argument('<role>', 'what they may do').choices(roles))
      .examples('zescope users role ci admin')
      .runs(setRole),
    new CliCommand('invite', 'make a link that signs one browser in')
      .argument(...NAME)
      .examples('zescope users invite ci')
      .runs(invite),
    new CliCommand('token', 'make an API token, and print it this once')
      .argument(...NAME)
      .addOptions(
        option('--label <text>', 'what it is for'),
        option('--expires <duration>', 'how long it lasts (default: for ever)', duration),
      )
      .examples('zescope users token ci --label nightly --expires 90d')
      .runs(createToken),
    new CliCommand('revoke', 'revoke a token, session or invitation')
      .argument('<id>', 'from `zescope users list`')
      .examples('zescope users revoke ID')
      .runs(revoke),
    new CliCommand('remove', 'remove a user')
      .argument(...NAME)
      .examples('zescope users remove ci')
      .runs(remove),
    new CliCommand('audit', 'list who ran or changed what, newest first')
      .addOptions(option('--limit <count>', 'how many entries (default: 200)', wholeNumber(1, 10_000)))
      .examples('zescope users audit --limit 20')
      .runs(audit),
  );
