// The first picture of a large table. It is made when the table is saved, and its size does not grow with the table's.
import { Coverage, LAYERS, inkFor, type Ink } from './coverage.ts';
import type { Finding } from './finding.ts';
import type { Headline, ThreadModel } from './model.ts';
import { meansOf } from './occupancy.ts';
import type { ThreadTable } from './table.ts';

const PREVIEW = { columns: 1024, maxRows: 256 };
/** Up to this many records are analysed sooner than a worker starts. */
const FEW_RECORDS = 20_000;

/** All lanes over the whole span, row after row. */
export interface Preview extends Ink {
  /** The mean occupancy in each column. */
  running: Float64Array;
}

export interface ThreadOverview {
  headline: Headline;
  /** Without their `groups` and `cores`, which can be as many as the records. */
  findings: Finding[];
  sketch: Preview;
}

export const isLarge = (table: ThreadTable): boolean => table.start.length > FEW_RECORDS;

export function overviewOf(model: ThreadModel): ThreadOverview {
  return {
    headline: model.headline,
    findings: model.findings.map((finding) => ({ ...finding, groups: [], cores: finding.cores && [] })),
    sketch: { ...previewLanes(model), running: meansOf(model.occupancy, 0, model.span, PREVIEW.columns) },
  };
}

function previewLanes(model: ThreadModel): Ink {
  const { columns } = PREVIEW;
  const { count } = model.lanes;
  const rows = Math.min(count, PREVIEW.maxRows);
  const coverage = new Coverage(model, { start: 0, end: model.span }, columns);
  const [preview, ink] = [inkFor(rows * columns), inkFor(columns)];
  for (let row = 0; row < rows; row++) {
    const [first, next] = [row, row + 1].map((edge) => Math.ceil((edge * count) / rows));
    for (let lane = first; lane < next; lane++) coverage.add(model.lanes.bounds[lane], model.lanes.bounds[lane + 1]);
    for (const layer of [LAYERS.rest, LAYERS.slow]) {
      if (coverage.drain(layer, next - first, ink)) overlay(preview, row * columns, ink);
    }
  }
  return preview;
}

/** A pixel of a preview has one shade, which is that of the upper layer unless it barely touches it. */
function overlay({ shades, opacities }: Ink, offset: number, upper: Ink): void {
  upper.opacities.forEach((opacity, x) => {
    if (2 * opacity < opacities[offset + x] || opacity === 0) return;
    shades[offset + x] = upper.shades[x];
    opacities[offset + x] = Math.max(opacity, opacities[offset + x]);
  });
}
