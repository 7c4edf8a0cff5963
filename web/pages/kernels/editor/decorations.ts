import { Facet, RangeSet, type Extension, type Text } from '@codemirror/state';
import { Decoration, EditorView, GutterMarker, gutter, type DecorationSet } from '@codemirror/view';
import type { Heat, RegionBand } from './annotations.ts';

const HOTTEST_OPACITY_PERCENT = 55;

class HeatMarker extends GutterMarker {
  readonly #heat: Heat;

  constructor(heat: Heat) {
    super();
    this.#heat = heat;
  }

  override toDOM(): Node {
    const { label, title, value } = this.#heat;
    const cell = Object.assign(document.createElement('div'), { className: 'cm-heat', textContent: label, title });
    cell.style.background = `color-mix(in srgb, var(--series-5) ${value * HOTTEST_OPACITY_PERCENT}%, transparent)`;
    return cell;
  }
}

const heatMarkers = Facet.define<RangeSet<GutterMarker>>();
export const heatGutter = gutter({ markers: (view) => view.state.facet(heatMarkers) });

export function showHeat(heat: Heat[]): Extension {
  return heatMarkers.compute(['doc'], ({ doc }) => {
    const present = heat.filter(({ line }) => line >= 1 && line <= doc.lines);
    return RangeSet.of(
      present.map((cell) => new HeatMarker(cell).range(doc.line(cell.line).from)),
      true,
    );
  });
}

export function showRegions(regions: RegionBand[]): Extension {
  return EditorView.decorations.compute(['doc'], ({ doc }) => regionLines(doc, regions));
}

/** A line takes the colour of the innermost region that holds it. */
function regionLines(doc: Text, regions: RegionBand[]): DecorationSet {
  const colors = new Map<number, string>();
  for (const { first, last, color } of regions.toSorted((a, b) => b.last - b.first - (a.last - a.first))) {
    for (let line = Math.max(1, first); line <= Math.min(last, doc.lines); line++) colors.set(line, color);
  }
  const lines = [...colors].map(([line, color]) => {
    const label = regions.flatMap((region) => (region.first === line ? [region.label] : [])).join(' · ');
    const attributes = { class: 'cm-region', style: `--region: ${color}`, ...(label && { 'data-label': label }) };
    return Decoration.line({ attributes }).range(doc.line(line).from);
  });
  return Decoration.set(lines, true);
}
