import { LAUNCH_VERSION, type Launch, type Sizes } from '../../../../shared/kernels/launch.ts';

/** A launch as it is being edited. Data files are kept apart, as they may be huge. */
export type Content = Omit<Launch, 'data'>;
export type DataFiles = Launch['data'];

export function newContent(source = 'kernel.cl', text = ''): Content {
  return {
    version: LAUNCH_VERSION,
    source,
    files: { [source]: text },
    defines: {},
    include: [],
    options: '',
    global: '',
    args: {},
    seed: 0,
    regions: [],
    setup: [],
    expected: {},
  };
}

export const sizesText = (sizes: Sizes | undefined): string => [sizes ?? []].flat().join(',');

export const titleOf = ({ title, kernel, source }: Content): string =>
  title ?? (kernel ? `${kernel} in ${source}` : source);

/** A launch file that holds its sources. Data files stay beside it. What has its default is left out. */
export function launchFileText(content: Content): string {
  const defaults: Record<string, unknown> = { ...newContent(), version: undefined, source: undefined };
  // A relative `$schema` would point nowhere from the folder that the file is saved in.
  const { files, $schema: _, ...rest } = content;
  const given = Object.entries(rest).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(defaults[name]),
  );
  return `${JSON.stringify({ ...Object.fromEntries(given), files }, null, 2)}\n`;
}

/** Whether two launches would run differently. */
export function differs(a: Content, b: Content): boolean {
  const parts = [
    'source',
    'kernel',
    'files',
    'include',
    'defines',
    'options',
    'global',
    'local',
    'args',
    'seed',
    'timing',
    'regions',
    'setup',
    'expected',
  ] as const;
  return parts.some((part) => JSON.stringify(a[part]) !== JSON.stringify(b[part]));
}
