import { readFileSync } from 'node:fs';

/** The same for all processes and containers that share a kernel, and so a monotonic clock. */
export function bootId(): string {
  return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
}
