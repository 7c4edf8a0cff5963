export const SERIES_COLORS = 8;

const TOKENS = [
  'background',
  'surface',
  'grid',
  'border',
  'text',
  'muted',
  'accent',
  'good',
  'warning',
  'danger',
] as const;

/** The theme's tokens for drawing on a canvas. Colours are `#rrggbb`. */
export type Palette = Record<(typeof TOKENS)[number], string> & { series: string[]; font: string };

export function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  // The build shortens #ffffff to #fff.
  const color = (token: string): string =>
    style
      .getPropertyValue(`--${token}`)
      .trim()
      .replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');
  return {
    ...(Object.fromEntries(TOKENS.map((token) => [token, color(token)])) as Record<(typeof TOKENS)[number], string>),
    series: Array.from({ length: SERIES_COLORS }, (_, index) => color(`series-${index}`)),
    font: `11px ${style.getPropertyValue('--font')}`,
  };
}

/** Which series colour a name has, here and in every other view. */
export function colorIndex(name: string): number {
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = (hash * 31 + name.charCodeAt(index)) % 1_000_003;
  // The last colour is grey, and is kept for "the rest".
  return hash % (SERIES_COLORS - 1);
}

export function cssColorOf(name: string): string {
  return `var(--series-${colorIndex(name)})`;
}
