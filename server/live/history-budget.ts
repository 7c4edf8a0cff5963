import type { Database } from 'better-sqlite3';
import type { ChunkTable } from '../storage/chunk-table.ts';
import { UNBOUNDED_SCALE } from '../storage/span-scales.ts';

/** Pruning goes this far below the budget, so that it is needed seldom. */
const PRUNE_TO = 0.85;
/** About what the row of a span or a gap, or a block, costs with its index entries. */
const SPAN_BYTES = 256;
const BLOCK_BYTES = 16;
const SPAN_SHARE = 0.15;

interface StoredChunk {
  id: number;
  tier: string;
  bytes: number;
}

export function usedBytes(db: Database): number {
  const pragma = (name: string): number => db.pragma(name, { simple: true }) as number;
  return (pragma('page_count') - pragma('freelist_count')) * pragma('page_size');
}

function keepNewest(db: Database, table: string, condition: string, count: number): void {
  const cut = `SELECT end_ns FROM ${table} WHERE ${condition} ORDER BY end_ns DESC LIMIT 1 OFFSET ${Math.floor(count)}`;
  db.exec(`DELETE FROM ${table} WHERE ${condition} AND end_ns <= (${cut})`);
}

/** Episodes have a share of their own, so that a flood of launches cannot push them out. */
function pruneAnnotations(db: Database, budgetBytes: number): void {
  const count = (budgetBytes * SPAN_SHARE) / SPAN_BYTES / 3;
  const bytes = ['records', 'types', 'numbers', 'details', 'names'].map((part) => `length(${part})`).join(' + ');
  db.exec(`DELETE FROM span_blocks WHERE id IN (
    SELECT id FROM (SELECT id, sum(${bytes} + ${SPAN_BYTES}) OVER (ORDER BY end_ns DESC) AS newer FROM span_blocks)
    WHERE newer > ${count * SPAN_BYTES})`);
  keepNewest(db, 'spans', `scale < ${UNBOUNDED_SCALE}`, count);
  keepNewest(db, 'spans', `scale = ${UNBOUNDED_SCALE}`, count);
  keepNewest(db, 'gaps', 'true', count);
  db.exec('DELETE FROM span_cells WHERE (track, start_ns) NOT IN (SELECT track, start_ns FROM spans)');
  db.exec(`DELETE FROM names
    WHERE id NOT IN (SELECT name FROM spans UNION SELECT value FROM span_blocks, json_each(span_blocks.names))`);
}

/** A tier is one level of counters or of telemetry. Its chunks are listed newest first. */
function tiersOf(db: Database): { bytes: number; chunks: StoredChunk[] }[] {
  const query = `
    WITH kinds AS MATERIALIZED (
      SELECT id, description ->> 'kind' AS kind, json_array_length(description, '$.columns') AS columns FROM streams)
    SELECT chunks.id, kind || level AS tier, bytes + columns * ${BLOCK_BYTES} AS bytes
    FROM chunks JOIN kinds ON kinds.id = chunks.stream ORDER BY chunks.end_ns DESC`;
  const tiers = new Map<string, { bytes: number; chunks: StoredChunk[] }>();
  for (const chunk of db.prepare(query).all() as StoredChunk[]) {
    const tier = tiers.get(chunk.tier) ?? { bytes: 0, chunks: [] };
    tiers.set(chunk.tier, tier);
    tier.chunks.push(chunk);
    tier.bytes += chunk.bytes;
  }
  return [...tiers.values()];
}

/**
 * Removes the oldest chunks of whichever tier is largest. Tiers end up with equal room, so each coarser one reaches
 * further back, and keeps the extremes of what the finer ones have lost.
 */
export function pruneHistory(db: Database, chunks: ChunkTable, budgetBytes: number): void {
  pruneAnnotations(db, budgetBytes);
  const tiers = tiersOf(db);
  while (usedBytes(db) > budgetBytes * PRUNE_TO && tiers.length > 0) {
    const largest = tiers.reduce((a, b) => (b.bytes > a.bytes ? b : a));
    const oldest = largest.chunks.pop();
    if (!oldest) break;
    chunks.remove(oldest.id);
    largest.bytes -= oldest.bytes;
  }
  db.pragma('incremental_vacuum');
}
