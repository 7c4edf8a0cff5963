import { Readable } from 'node:stream';
import { LRUCache } from 'lru-cache';
import type { BufferPage, Picture } from '../../../shared/api/kernels.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { ImageShape } from '../../../shared/kernels/image.ts';
import type { Layout } from '../../../shared/kernels/signature.ts';
import { jobLimits } from '../../../shared/base/limits.ts';
import { clamp } from '../../../shared/base/numbers.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import type { Service } from '../../app/app.ts';
import { Download } from '../../app/route.ts';
import type { LoadedLaunch } from './loaded-launch.ts';
import { pictureOf } from './picture.ts';
import { npyHeader } from '../arguments/npy.ts';
import { SCALARS, leavesOf, viewOf } from '../arguments/scalars.ts';

const MAX_BUFFERS = 4096;

interface Output {
  type: Layout;
  bytes: Uint8Array;
  image?: ImageShape;
}

/** The buffers of the latest runs, for viewing and download. */
class Outputs {
  readonly #held = new LRUCache<string, Output>({
    max: MAX_BUFFERS,
    maxSize: jobLimits.outputBytes,
    sizeCalculation: ({ bytes }) => bytes.length,
  });

  /** Those that the kernel changed have the first claim on the room. */
  async keep(
    run: string,
    { session, prepared, buffers }: LoadedLaunch,
    changed: (name: string) => boolean,
  ): Promise<void> {
    let room = jobLimits.outputBytes;
    for (const { name, type, count, image } of prepared.buffers.toSorted(
      (a, b) => Number(changed(b.name)) - Number(changed(a.name)),
    )) {
      if (count * type.size > room) continue;
      room -= count * type.size;
      this.#held.set(`${run} ${name}`, {
        type,
        image,
        bytes: await session.call('read', { buffers, name, latest: false }),
      });
    }
  }

  view(run: string, name: string, offset: number, limit: number): BufferPage {
    const { type, bytes, image } = this.#find(run, name);
    const [leaves, view, count] = [leavesOf(type), viewOf(bytes), bytes.length / type.size];
    const rows = Array.from({ length: clamp(count - offset, 0, limit) }, (_, row) =>
      leaves.map((leaf) => SCALARS[leaf.scalar].get(view, (offset + row) * type.size + leaf.offset)),
    );
    return { count, columns: image ? [...image.channels] : leaves.map(({ path }) => path || 'value'), rows };
  }

  picture(run: string, name: string, slice: number): Promise<Picture> {
    const { bytes, image } = this.#find(run, name);
    if (!image) throw new ZescopeError('input', `"${name}" is a buffer, and not an image.`);
    return pictureOf(bytes, image, slice);
  }

  download(run: string, name: string, format: 'npy' | 'bin'): Download {
    const { type, bytes, image } = this.#find(run, name);
    const parts =
      format === 'npy'
        ? [npyHeader(type, ...(image?.sizes.toReversed() ?? [bytes.length / type.size])), bytes]
        : [bytes];
    return new Download(Readable.from(parts), 'application/octet-stream', `${name}.${format}`);
  }

  #find(run: string, name: string): Output {
    const output = this.#held.get(`${run} ${name}`);
    if (output) return output;
    const message = `That run’s buffer "${name}" is not held. The server holds the latest ${formatBytes(jobLimits.outputBytes)} of buffers, until it stops.`;
    throw new ZescopeError('not-found', message, { fix: 'Run the kernel again.' });
  }
}

export const outputs: Service<Outputs> = () => new Outputs();
