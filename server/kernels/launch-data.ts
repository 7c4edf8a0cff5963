import * as z from 'zod';
import { quoted } from '../../shared/base/words.ts';
import type { Launch } from '../../shared/kernels/launch.ts';
import { badInput } from './problem.ts';

function decoded(name: string, text: string): Uint8Array {
  if (z.base64().safeParse(text).success) return Buffer.from(text, 'base64');
  throw badInput(`The data file ${quoted(name)} is not in base64.`);
}

/** Bytes cross a pipe a piece at a time, while base64 is parsed whole at each end. */
export const withDecodedData = <Given extends Pick<Launch, 'data'>>(launch: Given): Given => ({
  ...launch,
  data: Object.fromEntries(
    Object.entries(launch.data).map(([name, file]) => [name, typeof file === 'string' ? decoded(name, file) : file]),
  ),
});
