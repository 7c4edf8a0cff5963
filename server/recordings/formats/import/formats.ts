import { ZescopeError } from '../../../../shared/base/errors.ts';
import type { Contents } from '../contents.ts';
import { openText, type OpenBytes } from '../text/text-file.ts';
import { excerpt } from '../warnings.ts';
import { chrome } from './chrome.ts';
import type { Format } from './format.ts';
import { gpuTopCsv, gpuTopJson } from './gpu-top.ts';
import { nvidiaSmi } from './nvidia-smi.ts';
import { ownCsv } from './own-csv.ts';
import { ImportTarget } from './target.ts';
import { threadTable } from './thread-table.ts';
import { unitrace } from './unitrace.ts';
import { xpuSmi, xpuSmiJson } from './xpu-smi.ts';

/** The first that detects a file reads it, so those with the weakest signs come last. */
const formats: Format[] = [ownCsv, chrome, gpuTopJson, xpuSmiJson, unitrace, nvidiaSmi, xpuSmi, gpuTopCsv, threadTable];

export interface Imported {
  format: Format;
  warnings: string[];
  /** Set if the file went on to something before its first entry. Importing again with it puts zero there. */
  earlierZeroNs?: number;
}

function whatItIs(head: string): string {
  if (head.trim() === '') return 'The file is empty.';
  if (head.startsWith('PAR1')) return 'This is a Parquet file, which zescope writes but does not read.';
  if (head.startsWith('PK\x03\x04')) return 'This is a workbook or a zip archive: save it as CSV, or unpack it.';
  if (head.includes('\0')) return 'This is a binary file, or UTF-16 with no byte order mark: save text as UTF-8.';
  if (/^ *Freq MHz +IRQ /m.test(head)) return 'This is the plain text of intel_gpu_top: run it with -c or -J.';
  if (/^\| NVIDIA-SMI /m.test(head))
    return 'This is what nvidia-smi shows on a terminal: run it with --query-gpu and --format=csv.';
  if (/^ *Timestamp +DeviceId /m.test(head)) return 'This is what xpu-smi shows on a terminal: run it with --file.';
  return `This is no format that zescope reads. It starts with ${excerpt(head.trim().split('\n', 1)[0])}.`;
}

function unknownFormat(head: string): ZescopeError {
  const expected = formats.map(({ title, expects }) => `${title} (${expects})`).join('; ');
  return new ZescopeError('input', `${whatItIs(head)} Expected a zescope recording, or one of: ${expected}.`);
}

/** Tells a file's format by its content, and streams what it holds into `contents`. */
export async function importBytes(open: OpenBytes, contents: Contents, zeroNs?: number): Promise<Imported> {
  const target = new ImportTarget(contents);
  const file = await openText(open, target.warnings);
  const format = formats.find(({ detect }) => detect(file.head));
  if (!format) throw unknownFormat(file.head);
  target.zeroNs = format.hasAxis ? 0 : zeroNs;
  await format.read(file, target);
  target.flush();
  const warnings = target.warnings.list();
  if (target.count === 0) {
    throw new ZescopeError('input', [`The file (${format.title}) holds no whole row or event.`, ...warnings].join(' '));
  }
  const startsEarlier = !format.hasAxis && Math.round(target.earliestNs) < target.zeroNs!;
  return { format, warnings, earlierZeroNs: startsEarlier ? Math.round(target.earliestNs) : undefined };
}
