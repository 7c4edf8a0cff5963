import { analyse } from 'chardet';

/** The encodings that we read, of which the first that fits is taken: chardet alone may prefer Latin-2 to UTF-8. */
const ENCODINGS = ['UTF-16LE', 'UTF-16BE', 'UTF-8', 'ISO-8859-1', 'windows-1252'];
const SAMPLE_BYTES = 2 ** 16;
/** More of it would tell nothing, and a whole sample takes chardet a tenth of a second. */
const ASCII_SAMPLE_BYTES = 64;

/** Turns into text a file that starts with these bytes. */
export function decoderFor(bytes: Uint8Array): InstanceType<typeof TextDecoder> {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const fitting = analyse(sample.some((byte) => byte >= 0x80) ? sample : sample.subarray(0, ASCII_SAMPLE_BYTES));
  return new TextDecoder(ENCODINGS.find((encoding) => fitting.some(({ name }) => name === encoding)));
}

/** Without a BOM, with every line ending in LF, and with plain spaces where a web page gave no-break ones. */
export function cleanSource(text: string): string {
  return text
    .replace(/^\uFEFF+/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00A0', ' ');
}

export const decodeSource = (bytes: Uint8Array): string => cleanSource(decoderFor(bytes).decode(bytes));
