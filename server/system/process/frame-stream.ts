import type { Readable, Writable } from 'node:stream';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { sumOf } from '../../../shared/base/numbers.ts';
import { decodeFrame, frameParts } from '../../../shared/protocol/frame.ts';

const LENGTH_BYTES = 4;
export const MAX_FRAME_BYTES = 2 ** 31 - 1;

/** The message's arrays are not copied, so they must stay as they are until it is written. */
export function writeFrame(stream: Writable, message: unknown): void {
  const parts = frameParts(message);
  const bytes = sumOf(parts, (part) => part.length);
  if (bytes > MAX_FRAME_BYTES) throw new ZescopeError('limit', 'A message between processes is limited to 2 GiB.');
  const length = Buffer.allocUnsafe(LENGTH_BYTES);
  length.writeUInt32LE(bytes);
  stream.cork();
  stream.write(length);
  for (const part of parts) stream.write(part);
  stream.uncork();
}

/** Reads length-prefixed frames, copying each byte once. A malformed one destroys the stream. */
export function readFrames(stream: Readable, onMessage: (message: unknown) => void): void {
  const header = Buffer.alloc(LENGTH_BYTES);
  let target = header;
  let filled = 0;

  stream.on('data', (chunk: Buffer) => {
    for (let offset = 0; offset < chunk.length;) {
      const copied = chunk.copy(target, filled, offset);
      offset += copied;
      filled += copied;
      if (filled < target.length) return;
      filled = 0;
      let message: unknown;
      try {
        if (target === header) {
          const length = header.readUInt32LE();
          if (length === 0 || length > MAX_FRAME_BYTES) throw new Error(`A frame claims to be ${length} bytes long.`);
          target = Buffer.allocUnsafeSlow(length);
          continue;
        }
        message = decodeFrame(target);
      } catch (error) {
        stream.destroy(error as Error);
        return;
      }
      target = header;
      onMessage(message);
    }
  });
}
