import { Option, type Command } from 'commander';
import { roles, type Role } from '../../../shared/api/endpoint.ts';
import * as team from '../../../shared/api/team.ts';
import { lastUrl } from '../../team/server-url.ts';
import { defineAction, type Outcome, type Session } from '../session.ts';
import { examples, formatTable } from '../text.ts';

async function invite({ api, app, options }: Session<object>, name: string): Promise<Outcome> {
  const issued = await api.call(team.inviteUser, { name });
  const server = new URL(options.server ?? lastUrl(app.config.dataDir));
  server.search = '';
  const link = team.invitationLink(server, issued.secret);
  return {
    json: { ...issued, link },
    text: () => `Send ${issued.user} this link. It works once, within a week.\n${link}`,
  };
}

function userTable(users: team.Account[]): string {
  const rows = users.flatMap(({ name, role, credentials }) =>
    credentials.length === 0
      ? [[name, role, '', '', '', '']]
      : credentials.map(({ kind, id, expiresAt, label }) => [
          name,
          role,
          kind,
          id,
          expiresAt?.slice(0, 10) ?? 'never',
          label,
        ]),
  );
  return rows.length > 0
    ? formatTable(['User', 'Role', 'Credential', 'Id', 'Expires', 'Label'], rows)
    : 'There is only the owner.';
}

function addCredentialCommands(user: Command): void {
  defineAction(user.command('invite <name>').description('make a link that signs one browser in'), invite);

  const token = user
    .command('token <name>')
    .description('make an API token, and print it this once')
    .option('--label <text>', 'what it is for')
    .option('--days <count>', 'let it expire', Number);
  defineAction<{ label?: string; days?: number }, [string]>(token, async ({ api, options: { label, days } }, name) => {
    const json = await api.call(team.createToken, { name, label, days });
    return { json, text: () => json.secret };
  });

  defineAction<object, [string]>(
    user.command('revoke <id>').description('revoke a token, session or invitation'),
    async ({ api }, id) => {
      const json = await api.call(team.revokeCredential, { id });
      return { json, text: () => `Revoked a ${json.kind} of ${json.user}.` };
    },
  );
}

export function addUserCommands(program: Command): void {
  const user = program
    .command('user')
    .description('manage a server’s users, in its data folder or through --server')
    .addHelpText('after', examples('zescope user add ci --role runner', 'zescope user token ci --label nightly'));

  defineAction(
    user.command('list', { isDefault: true }).description('list users and their credentials'),
    async ({ api }) => {
      const json = await api.call(team.listUsers, {});
      return { json, text: () => userTable(json.users) };
    },
  );

  const add = user
    .command('add <name>')
    .description('add a user and print their invitation link')
    .addOption(new Option('--role <role>', 'what they may do').choices(roles).default('viewer'));
  defineAction<{ role: Role }, [string]>(add, async (session, name) => {
    await session.api.call(team.addUser, { name, role: session.options.role });
    return invite(session, name);
  });

  defineAction<object, [string, Role]>(
    user.command('role <name> <role>').description(`make a user a ${roles.join(', ')}`),
    async ({ api }, name, role) => {
      const json = await api.call(team.setRole, { name, role });
      return { json, text: () => userTable([json]) };
    },
  );

  defineAction<object, [string]>(user.command('remove <name>').description('remove a user'), async ({ api }, name) => {
    const json = await api.call(team.removeUser, { name });
    return { json, text: () => `Removed ${json.name}.` };
  });

  addCredentialCommands(user);

  const audit = user
    .command('audit')
    .description('list who ran or changed what')
    .option('--limit <count>', 'how many entries', Number);
  defineAction<{ limit?: number }>(audit, async ({ api, options: { limit } }) => {
    const json = await api.call(team.readAudit, { limit });
    const rows = json.entries.map((entry) => [
      entry.at,
      entry.user,
      entry.address,
      entry.action,
      entry.outcome,
      entry.detail,
    ]);
    return { json, text: () => formatTable(['When', 'User', 'From', 'Action', 'Outcome', 'Detail'], rows) };
  });
}
