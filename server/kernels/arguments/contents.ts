/** Small enough to stay in a CPU's caches, and large enough to copy to a GPU at full speed. */
const PIECE_BYTES = 2 ** 22;

/** A buffer's bytes, wherever they are. A large buffer is only ever handled in pieces. */
export interface Contents {
  size: number;
  /** Whole elements. The next call may overwrite what it gives. */
  piece(offset: number, length: number): Uint8Array;
}

export const contentsOf = (bytes: Uint8Array): Contents => ({
  size: bytes.length,
  piece: (offset, length) => bytes.subarray(offset, offset + length),
});

/** Contents that `read` makes anew for each piece, in room that is zeros at first. */
export function readBy(size: number, read: (offset: number, into: Uint8Array) => void): Contents {
  let room = new Uint8Array(0);
  return {
    size,
    piece(offset, length) {
      const into = length <= room.length ? room.subarray(0, length) : new Uint8Array(length);
      if (length > room.length && length <= PIECE_BYTES) room = into;
      read(offset, into);
      return into;
    },
  };
}

export function* piecesOf(size: number, elementBytes = 1): Generator<[offset: number, length: number]> {
  const most = Math.max(1, Math.floor(PIECE_BYTES / elementBytes)) * elementBytes;
  for (let offset = 0; offset < size; offset += most) yield [offset, Math.min(most, size - offset)];
}
