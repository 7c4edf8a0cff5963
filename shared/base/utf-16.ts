/** Tells UTF-16 by its byte order mark, or by the zeros in its first characters. Undefined for any other text. */
export function utf16EncodingOf([first, second, third, fourth]: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0 && fourth === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0 && third === 0)) return 'utf-16be';
  return undefined;
}
