import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { Summarizer } from '../../summary/summarizer.ts';
import { importBytes } from '../import/formats.ts';

const folder = path.join(import.meta.dirname, '../fixtures');

export const fixtureNames = readdirSync(folder);
export const fixturePath = (name: string) => path.join(folder, name);
/** Files that were each once misread. */
export const casePath = (name: string) => path.join(import.meta.dirname, 'fixtures', name);
export const fixture = (name: string) => readFileSync(fixturePath(name), 'utf8');

/** Summarizes a file's content, which arrives in pieces of `pieceBytes`. */
export async function read(content: string | Uint8Array, pieceBytes = 2 ** 16) {
  const bytes = Buffer.from(content as string);
  async function* pieces() {
    const piece = Buffer.alloc(Math.min(pieceBytes, bytes.length));
    for (let at = 0; at < bytes.length; at += pieceBytes) yield piece.subarray(0, bytes.copy(piece, 0, at));
  }
  const summarizer = new Summarizer();
  const { format, warnings } = await importBytes(pieces, summarizer);
  const summary = summarizer.finish();
  const find = (name: string, device = '0', tile?: number | null) =>
    summary.series.find(
      (one) => one.name === name && one.device === device && (tile === undefined || one.tile === tile),
    )!;
  return { ...summary, format: format.id, warnings, find };
}
