function encodingOf(bytes: Uint8Array): string {
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] !== 0 && bytes[1] === 0)) return 'utf-16le';
  if ((bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[1] !== 0)) return 'utf-16be';
  return 'utf-8';
}

/** Without a BOM, with every line ending in LF, and with plain spaces where a web page gave no-break ones. */
export function cleanSource(text: string): string {
  return text
    .replace(/^\uFEFF+/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00A0', ' ');
}

/** The text of a source or launch file saved as UTF-8, UTF-16 or Latin-1. */
export function decodeSource(bytes: Uint8Array): string {
  try {
    return cleanSource(new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes));
  } catch {
    // An editor may have put UTF-8's BOM before text that it did not convert.
    return cleanSource(new TextDecoder('latin1').decode(bytes).replace(/^\xEF\xBB\xBF/, ''));
  }
}
