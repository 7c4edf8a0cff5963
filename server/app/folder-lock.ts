// One server owns a data folder, and commands on the same machine find it there.
import { existsSync, truncateSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { ZescopeError, attempt, errorCode } from '../../shared/base/errors.ts';
import type { Service } from './app.ts';
import { readLine } from './data-folder.ts';
import { withReserve } from './disk-reserve.ts';

/** How long a server may take to start or to stop. */
const CHANGE_MS = 30_000;

/** How to reach a server from its own machine. The token is the owner's, for as long as that server runs. */
export interface LocalAddress {
  url: string;
  token: string;
  fingerprint?: string;
}

const lockFile = (dataDir: string): string => path.join(dataDir, 'server.lock');
const addressFile = (dataDir: string): string => path.join(dataDir, 'server.json');
const isBusy = (error: unknown): boolean => errorCode(error) === 'SQLITE_BUSY';

function readAddress(dataDir: string): (LocalAddress & { machine: string; pid: number }) | undefined {
  return attempt(() => JSON.parse(readLine(addressFile(dataDir))!) as ReturnType<typeof readAddress>);
}

/** Node cannot lock a file, and SQLite can. The kernel ends the lock with its process, so none is ever stale. */
export const folderLock: Service<{ announce: (address?: LocalAddress) => void; close: () => void }> = (app) => {
  const { dataDir } = app.config;
  const lock = new Database(lockFile(dataDir), { timeout: 2000 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (!isBusy(error)) throw error;
    const other = readAddress(dataDir);
    const where = other ? `: process ${other.pid} on ${other.machine}, at ${other.url}` : '';
    throw new ZescopeError('conflict', `Another server is using the data folder ${dataDir}${where}.`, {
      fix: 'Use that server, stop it, or give this one its own --data-dir.',
    });
  }
  function announce(address?: LocalAddress): void {
    if (!address) return void attempt(() => truncateSync(addressFile(dataDir)));
    const text = JSON.stringify({ ...address, machine: os.hostname(), pid: process.pid });
    withReserve(dataDir, () => writeFileSync(addressFile(dataDir), text, { mode: 0o600 }));
  }
  announce();
  return { announce, close: () => void lock.close() };
};

function isLocked(dataDir: string): boolean {
  if (!existsSync(lockFile(dataDir))) return false;
  const lock = new Database(lockFile(dataDir), { readonly: true, timeout: 0 });
  try {
    lock.pragma('user_version');
    return false;
  } catch (error) {
    if (isBusy(error)) return true;
    throw error;
  } finally {
    lock.close();
  }
}

/** The server that has the folder, if there is one. One that is starting or stopping is waited for. */
export async function serverOfFolder(dataDir: string, signal: AbortSignal): Promise<LocalAddress | undefined> {
  const untilMs = performance.now() + CHANGE_MS;
  while (isLocked(dataDir)) {
    const address = readAddress(dataDir);
    if (address?.machine === os.hostname()) return address;
    if (address || performance.now() > untilMs) {
      const which = address ? `on ${address.machine}` : 'that has not said where it listens';
      throw new ZescopeError('conflict', `The data folder ${dataDir} is in use by a server ${which}.`, {
        fix: 'Name it with `--server URL`.',
      });
    }
    await sleep(100, undefined, { signal });
  }
  return undefined;
}
