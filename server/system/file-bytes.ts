/** A file's contents in an answer. JSON gives them in base64, where it would list any other array's numbers. */
export class FileBytes extends Uint8Array {}

/** Text is in base64 already. */
export const asFileBytes = (file: Uint8Array | string): FileBytes | string =>
  typeof file === 'string' ? file : new FileBytes(file.buffer as ArrayBuffer, file.byteOffset, file.length);
