// A finished trace's facts, in blocks under a tree of totals, so that a range reads only the blocks at its edges.
import type { Database } from 'better-sqlite3';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { Totals, meterOf, within } from '../../shared/trace/facts.ts';
import type { Catalogue, FactRange, FactVisitor, JoulesOf, Total, TraceFacts } from '../../shared/trace/facts.ts';
import { damaged } from '../system/damaged-file.ts';
import { overlaps } from './chunk.ts';
import { readCatalogue, writeCatalogue, type StoredCatalogue } from './trace-catalogue.ts';
import { ALL_TIME } from './replay.ts';
import { SumTree, SumTreeWriter, TraceParts, type Node } from './sum-tree.ts';

const FACTS_PER_BLOCK = 2 ** 13;
/** A fact's label, start and length. */
const FACT_FIELDS = 3;
const TOTAL_FIELDS = [
  ...(['label', 'count', 'totalNs', 'minNs', 'maxNs'] as const),
  ...(['longestStartNs', 'startNs', 'endNs', 'joules'] as const),
];

function encodeTotals(totals: Totals): { data: Float64Array; recordBytes: number; extent: TimeRange } {
  const list = totals.list();
  const values = new Float64Array(list.length * TOTAL_FIELDS.length);
  const extent = { startNs: Infinity, endNs: -Infinity };
  let at = 0;
  for (const total of list) {
    for (const field of TOTAL_FIELDS) values[at++] = total[field];
    extent.startNs = Math.min(extent.startNs, total.startNs);
    extent.endNs = Math.max(extent.endNs, total.endNs);
  }
  return { data: values, recordBytes: 8 * TOTAL_FIELDS.length, extent };
}

export function writeTraceBlocks(parts: TraceParts, sharesId: number, found: TraceFacts, joulesOf?: JoulesOf): void {
  const tree = new SumTreeWriter(parts, 'totals', {
    empty: () => new Totals(),
    merge: (into, more) => more.list().forEach((total) => into.merge(total)),
    encode: encodeTotals,
  });
  const [facts, totals] = [new Float64Array(FACTS_PER_BLOCK * FACT_FIELDS), new Totals()];
  let used = 0;
  const flush = (): void => {
    if (used === 0) return;
    parts.put('facts', facts.subarray(0, used), 8 * FACT_FIELDS);
    tree.add(totals);
    totals.clear();
    used = 0;
  };
  const catalogue = found.scan(ALL_TIME, (known) => {
    const add = totals.adder(meterOf(known, ALL_TIME, joulesOf));
    return (label, startNs, endNs) => {
      if (used === facts.length) flush();
      facts[used++] = label;
      facts[used++] = startNs;
      facts[used++] = endNs - startNs;
      add(label, startNs, endNs);
    };
  });
  flush();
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
    const add = totals.adder(meterOf(this.#catalogue, range, joulesOf));
    for (const { node, isInside } of this.#tree.cover(range)) {
      if (isInside) this.#addTotals(node, totals);
      else this.#visitFacts(node, range, add);
    }
    return { catalogue: this.#catalogue, totals: totals.list() };
  }

  scan(...[range, visitorFor]: Parameters<TraceFacts['scan']>): Catalogue {
    const visit = visitorFor(this.#catalogue);
    for (const leaf of this.#tree.leaves) if (overlaps(leaf, range)) this.#visitFacts(leaf, range, visit);
    return this.#catalogue;
  }

  #checked(label: number): number {
    if (this.#catalogue.labels[label] === undefined) throw damaged('its trace refers to a label that it lacks');
    return label;
  }

  #addTotals({ id }: Node, totals: Totals): void {
    const values = new Float64Array(this.parts.read(id, 8 * TOTAL_FIELDS.length));
    const total = {} as Total;
    for (let at = 0; at < values.length;) {
      for (const field of TOTAL_FIELDS) total[field] = values[at++];
      this.#checked(total.label);
      totals.merge(total);
    }
  }

  /** A leaf of the tree follows its facts. */
  #visitFacts(leaf: Node, range: FactRange, visitor: FactVisitor): void {
    const visit = within(range, this.#catalogue.labels, visitor);
    const facts = new Float64Array(this.parts.read(leaf.id - 1, 8 * FACT_FIELDS));
    for (let at = 0; at < facts.length; at += FACT_FIELDS)
      visit(this.#checked(facts[at]), facts[at + 1], facts[at + 1] + facts[at + 2]);
  }
}
