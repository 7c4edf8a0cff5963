// The small files that a server keeps in its data folder.
import { randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../shared/base/errors.ts';

export const USUAL_PORT = 7420;
/** The umask of a process that writes in the data folder. */
export const PRIVATE_FILES = 0o077;
/** What release 0.1.0 left open to others. The folder itself may be one that holds more than zescope's files. */
const ONCE_OPEN = /^(history\.sqlite.*|url|simulator|frequency|recordings)$/;

export const readLine = (file: string): string | undefined => attempt(() => readFileSync(file, 'utf8').trim());

export function prepareDataFolder(dataDir: string): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(dataDir).filter((each) => ONCE_OPEN.test(each))) {
    const file = path.join(dataDir, name);
    // Only a file's owner can change its mode.
    attempt(() => chmodSync(file, statSync(file).mode & 0o700));
  }
}

export const tokenFile = (dataDir: string): string => path.join(dataDir, 'token');
export const newToken = (): string => randomBytes(24).toString('base64url');

/** Kept so that open pages and bookmarks outlive a restart. Deleting the file revokes it. */
export function ownerToken(dataDir: string): string {
  if (!readLine(tokenFile(dataDir))) writeFileSync(tokenFile(dataDir), `${newToken()}\n`, { mode: 0o600 });
  return readFileSync(tokenFile(dataDir), 'utf8').trim();
}

/** Kept so that `zescope users` can make whole invitation links. A full disk is no reason not to serve. */
export function rememberUrl(dataDir: string, url: string): void {
  attempt(() => writeFileSync(path.join(dataDir, 'url'), `${url}\n`));
}

export const lastUrl = (dataDir: string): string =>
  readLine(path.join(dataDir, 'url')) || `http://127.0.0.1:${USUAL_PORT}/`;
