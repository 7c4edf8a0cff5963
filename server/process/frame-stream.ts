import type { Readable, Writable } from 'node:stream';
import { ZescopeError } from '../../shared/errors.ts';
import { decodeFrame, encodeFrame } from '../../shared/protocol/frame.ts';

const LENGTH_BYTES = 4;
const MAX_FRAME_BYTES = 2 ** 31 - 1;

export function writeFrame(stream: Writable, message: unknown): void {
  const frame = encodeFrame(message);
  if (frame.length > MAX_FRAME_BYTES)
    throw new ZescopeError('limit', 'A message between processes is limited to 2 GiB.');
  const length = Buffer.allocUnsafe(LENGTH_BYTES);
  length.writeUInt32LE(frame.length);
  stream.cork();
  stream.write(length);
  stream.write(frame);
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
