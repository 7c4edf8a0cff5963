// A finished trace's facts, in blocks under a tree of totals, so that a range reads only the blocks at its edges.
import type { Database } from 'better-sqlite3';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { FactBatch, within } from '../../shared/trace/facts.ts';
import type { Catalogue, FactRange, JoulesOf, TraceFacts } from '../../shared/trace/facts.ts';
import { TotalField, Totals, meterOf } from '../../shared/trace/totals.ts';
import { damaged } from '../system/damaged-file.ts';
import { overlaps } from './chunk.ts';
import { FACT_BYTES, decodeFacts, encodeFacts } from './fact-block.ts';
import { readCatalogue, writeCatalogue, type StoredCatalogue } from './trace-catalogue.ts';
import { ALL_TIME } from './replay.ts';
import { SumTree, SumTreeWriter, TraceParts, type Node } from './sum-tree.ts';

const TOTAL_BYTES = 8 * TotalField.size;

function extentOf(totals: Float64Array): TimeRange {
  const extent = { startNs: Infinity, endNs: -Infinity };
  for (let at = 0; at < totals.length; at += TotalField.size) {
    extent.startNs = Math.min(extent.startNs, totals[at + TotalField.startNs]);
    extent.endNs = Math.max(extent.endNs, totals[at + TotalField.endNs]);
  }
  return extent;
}

function encodeTotals(totals: Totals): { data: Float64Array; recordBytes: number; extent: TimeRange } {
  const data = totals.records();
  return { data, recordBytes: TOTAL_BYTES, extent: extentOf(data) };
}

export function writeTraceBlocks(parts: TraceParts, sharesId: number, found: TraceFacts, joulesOf?: JoulesOf): void {
  const tree = new SumTreeWriter(parts, 'totals', {
    empty: () => new Totals(),
    merge: (into, more) => into.merge(more.records()),
    encode: encodeTotals,
  });
  const totals = new Totals();
  const catalogue = found.scan(ALL_TIME, (known) => {
    const meter = meterOf(known, ALL_TIME, joulesOf);
    return (facts) => {
      totals.clear();
      totals.add(facts, meter);
      parts.put('facts', encodeFacts(facts), FACT_BYTES);
      tree.add(totals);
    };
  });
  writeCatalogue(parts, { catalogue, sharesId, totalsId: tree.finish() });
}

export class StoredFacts implements TraceFacts {
  readonly parts: TraceParts;
  readonly sharesId: number;
  readonly #tree: SumTree;
  readonly #catalogue: Catalogue;

  private constructor(parts: TraceParts, { catalogue, sharesId, totalsId }: StoredCatalogue) {
    this.parts = parts;
    this.sharesId = sharesId;
    this.#tree = new SumTree(parts, totalsId);
    this.#catalogue = catalogue;
  }

  /** Undefined for a timeline that is no trace, is older, or was never finished. */
  static of(db: Database): StoredFacts | undefined {
    const parts = new TraceParts(db);
    const catalogue = readCatalogue(parts);
    return catalogue && new StoredFacts(parts, catalogue);
  }

  totals(range: FactRange, joulesOf?: JoulesOf): ReturnType<TraceFacts['totals']> {
    const totals = new Totals();
    const meter = meterOf(this.#catalogue, range, joulesOf);
    const facts = new FactBatch(within(range, this.#catalogue.labels, (batch) => totals.add(batch, meter)));
    for (const { node, isInside } of this.#tree.cover(range)) {
      if (isInside) totals.merge(this.#totalsOf(node));
      else this.#readFacts(node, facts);
    }
    return { catalogue: this.#catalogue, totals: totals.list() };
  }

  scan(...[range, takerFor]: Parameters<TraceFacts['scan']>): Catalogue {
    const facts = new FactBatch(within(range, this.#catalogue.labels, takerFor(this.#catalogue)));
    for (const leaf of this.#tree.leaves) if (overlaps(leaf, range)) this.#readFacts(leaf, facts);
    return this.#catalogue;
  }

  #totalsOf({ id }: Node): Float64Array {
    const totals = new Float64Array(this.parts.read(id, TOTAL_BYTES));
    for (let at: number = TotalField.label; at < totals.length; at += TotalField.size)
      if (this.#catalogue.labels[totals[at]] === undefined) throw damaged('its trace refers to a label that it lacks');
    return totals;
  }

  /** A leaf of the tree follows its facts. */
  #readFacts({ id }: Node, into: FactBatch): void {
    decodeFacts(new Int32Array(this.parts.read(id - 1, FACT_BYTES)), this.#catalogue.labels.length, into);
    into.flush();
  }
}
