import type { TextFile } from '../text/text-file.ts';
import type { ImportTarget } from './target.ts';

export interface Format {
  id: string;
  title: string;
  /** What `detect` looks for, to tell the owner of a file that no format takes. */
  expects: string;
  /** Its times come with their zero. For any other format, zero is the start of its earliest entry. */
  hasAxis?: boolean;
  detect: (head: string) => boolean;
  read: (file: TextFile, target: ImportTarget) => Promise<void>;
}
