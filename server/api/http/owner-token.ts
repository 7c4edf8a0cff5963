import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** Kept in the data folder, so that open pages and bookmarks outlive a restart. Deleting the file revokes it. */
export function ownerToken(dataDir: string): string {
  const file = path.join(dataDir, 'token');
  const saved = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
  if (saved) return saved;
  const token = randomBytes(24).toString('base64url');
  writeFileSync(file, `${token}\n`, { mode: 0o600 });
  return token;
}
