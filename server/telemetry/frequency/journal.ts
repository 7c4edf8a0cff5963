import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import { bootId } from '../../system/boot-id.ts';
import { processStat } from '../processes.ts';

const entrySchema = z.object({
  version: z.literal(1),
  device: z.string(),
  /** Who changed it. The boot and the start time tell that process from a later one with its pid. */
  writer: z.object({ boot: z.string(), pid: z.int(), startTicks: z.string().optional() }),
  originals: z.array(z.object({ tile: z.int().nullable(), minMHz: z.number(), maxMHz: z.number() })),
});
export type JournalEntry = z.infer<typeof entrySchema>;
export type Original = JournalEntry['originals'][number];

/** `rebooted` means that the hardware has forgotten the change. */
export function writerState({ writer }: JournalEntry): 'this' | 'alive' | 'dead' | 'rebooted' {
  if (writer.boot !== bootId()) return 'rebooted';
  const stat = processStat(writer.pid);
  if (!stat || stat.startTicks !== writer.startTicks) return 'dead';
  return writer.pid === process.pid ? 'this' : 'alive';
}

/** The original ranges of changed devices, a file for each. A range outlives the process that set it, and so do these. */
export class Journal {
  readonly #folder: string;

  constructor(dataDir: string) {
    this.#folder = path.join(dataDir, 'frequency');
  }

  devices(): string[] {
    const files = fs.existsSync(this.#folder) ? fs.readdirSync(this.#folder) : [];
    return files.filter((file) => file.endsWith('.json')).map((file) => path.basename(file, '.json'));
  }

  read(device: string): JournalEntry | undefined {
    const file = this.#file(device);
    if (!fs.existsSync(file)) return undefined;
    try {
      return entrySchema.parse(JSON.parse(fs.readFileSync(file, 'utf8')));
    } catch (cause) {
      throw new ZescopeError('environment', `${file} is damaged, or was written by a newer zescope.`, {
        fix: 'It holds the original frequency range. Check the range with `zescope frequency`, then delete the file.',
        cause,
      });
    }
  }

  /** Fails if there is an entry already, which is how two processes are kept from saving each other's changes. */
  create(device: string, originals: Original[]): void {
    const writer = { boot: bootId(), pid: process.pid, startTicks: processStat(process.pid)?.startTicks };
    const entry: JournalEntry = { version: 1, device, writer, originals };
    const draft = path.join(this.#folder, `${randomUUID()}.tmp`);
    try {
      fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      try {
        // No sync: what loses the page cache also resets the GPU.
        fs.writeFileSync(draft, JSON.stringify(entry), { mode: 0o600 });
        fs.linkSync(draft, this.#file(device));
      } finally {
        fs.rmSync(draft, { force: true });
      }
    } catch (error) {
      throw new ZescopeError(
        'environment',
        `The original range cannot be saved, so nothing was changed: ${messageOf(error)}`,
      );
    }
  }

  remove(device: string): void {
    fs.rmSync(this.#file(device), { force: true });
  }

  #file(device: string): string {
    return path.join(this.#folder, `${device}.json`);
  }
}
