import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export const USUAL_PORT = 7420;

const fileIn = (dataDir: string): string => path.join(dataDir, 'url');

/** Kept so that `zescope users` can make whole invitation links without asking the server. */
export function rememberUrl(dataDir: string, url: string): void {
  try {
    writeFileSync(fileIn(dataDir), `${url}\n`);
  } catch {
    // A full disk is no reason not to serve.
  }
}

export function lastUrl(dataDir: string): string {
  return (
    (existsSync(fileIn(dataDir)) && readFileSync(fileIn(dataDir), 'utf8').trim()) || `http://127.0.0.1:${USUAL_PORT}/`
  );
}
