import { readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../../shared/base/errors.ts';
import { packageRoot } from '../../system/paths.ts';

/** The only bubblewrap that the profile attaches to. */
const SYSTEM_BWRAP = '/usr/bin/bwrap';
const DENIED = /Permission denied|Operation not permitted|No permissions/;

function appArmorFix(bwrap: string): string {
  const profile = path.join(packageRoot, 'deploy/apparmor/zescope-bwrap').replaceAll("'", `'\\''`);
  const load = `Run \`sudo cp '${profile}' /etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/zescope-bwrap\`.`;
  const isCovered = (attempt(() => realpathSync(bwrap)) ?? bwrap) === SYSTEM_BWRAP;
  return isCovered ? load : `${load} It covers only ${SYSTEM_BWRAP}, which must come before ${bwrap} on the PATH.`;
}

/** Why bubblewrap did not start. `said` is its own message, and `root` is where /proc is. */
export function whyRefused(said: string, bwrap: string, root = '/'): { message: string; fix: string } {
  const setting = (name: string): string | undefined =>
    attempt(() => readFileSync(path.join(root, 'proc/sys', ...name.split('.')), 'utf8').trim());
  const because = (cause: string, fix: string): { message: string; fix: string } => ({
    message: `${cause} (${said}).`,
    fix,
  });

  if (said.includes('Unknown option')) {
    return because(
      'Bubblewrap is older than 0.7',
      'Put a newer one first on the PATH, such as that of `conda install -c conda-forge bubblewrap`.',
    );
  }
  const switches = { 'user.max_user_namespaces': 15_000, 'kernel.unprivileged_userns_clone': 1 };
  for (const [name, value] of Object.entries(switches)) {
    if (setting(name) === '0' && said.includes('namespace'))
      return because(`User namespaces are turned off by ${name}`, `Run \`sudo sysctl ${name}=${value}\`.`);
  }
  // AppArmor lets the namespace be made, and denies what is then done in it. A container denies making it.
  if (setting('kernel.apparmor_restrict_unprivileged_userns') === '1' && /uid map|loopback/.test(said))
    return because('AppArmor keeps bubblewrap from using a user namespace', appArmorFix(bwrap));
  return because(
    'Bubblewrap cannot start',
    DENIED.test(said)
      ? 'It must be allowed to make user namespaces and to mount in them. In Docker that takes `--security-opt` with each of seccomp=unconfined, apparmor=unconfined and systempaths=unconfined.'
      : 'It needs unprivileged user namespaces.',
  );
}
