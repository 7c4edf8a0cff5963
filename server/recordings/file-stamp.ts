import { statSync } from 'node:fs';

/** Changes whenever the file does, even if its modification time is put back. */
export function stampOf(file: string): string {
  const { ino, size, ctimeNs } = statSync(file, { bigint: true });
  return `${ino} ${size} ${ctimeNs}`;
}
