import { utf16EncodingOf } from './utf-16.ts';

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
    return cleanSource(new TextDecoder(utf16EncodingOf(bytes) ?? 'utf-8', { fatal: true }).decode(bytes));
  } catch {
    // An editor may have put UTF-8's BOM before text that it did not convert.
    return cleanSource(new TextDecoder('latin1').decode(bytes).replace(/^\xEF\xBB\xBF/, ''));
  }
}
