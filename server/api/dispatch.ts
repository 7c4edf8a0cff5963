import { mayActAs, parseInput } from '../../shared/protocol/endpoint.ts';
import { ZescopeError, messageOf } from '../../shared/base/errors.ts';
import type { Call, Route } from '../app/route.ts';
import { audit, describeInput } from '../team/audit.ts';

/** A command that works alone is logged only where it changes what a server will do. */
const SETTINGS = /^\/(users|credentials|alerts)\b/;

/** The one way into a route, from HTTP and from the CLI: it checks the role and the input, and keeps the audit log. */
export async function dispatch({ endpoint, handle }: Route, readInput: () => unknown, call: Call): Promise<unknown> {
  const { app, user, address = 'command line' } = call;
  const { method, path, role, audited = method !== 'GET' && role !== 'viewer' } = endpoint;
  let input: unknown;
  let outcome = 'ok';
  try {
    if (!mayActAs(user, role))
      throw new ZescopeError('denied', `This needs the ${role} role, and you are a ${user.role}.`);
    input = parseInput(endpoint.input, await readInput());
    return await handle(input, call);
  } catch (error) {
    outcome = messageOf(error).slice(0, 200);
    throw error;
  } finally {
    if (audited && (app.config.mode === 'serve' || SETTINGS.test(path))) {
      audit(app, { user: user.name, address, action: `${method} ${path}`, detail: describeInput(input), outcome });
    }
  }
}
