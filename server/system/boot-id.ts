import { readFileSync } from 'node:fs';
import { attempt } from '../../shared/base/errors.ts';

/** The same for all processes and containers that share a kernel, and so a monotonic clock. Empty where it is hidden. */
export function bootId(): string {
  return attempt(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()) ?? '';
}
