import type { Pair } from '../../../../shared/compare/comparison.ts';
import type { Launch } from '../../../../shared/kernels/launch.ts';

export interface Texts extends Pair<string> {
  title: string;
}

function settingsOf({ kernel, global, local, options, seed, timing, defines, args, setup }: Launch): string {
  const line =
    (prefix: string) =>
    ([name, value]: [string, unknown]) =>
      `${prefix}${name} = ${typeof value === 'string' ? value : JSON.stringify(value)}`;
  const given = Object.entries({ kernel, global, local, options, seed, timing }).filter(([, value]) => value);
  return [
    ...given.map(line('')),
    ...Object.entries(defines).map(line('-D ')),
    ...Object.entries(args).map(line('argument ')),
    ...Object.entries(setup).map(line('setup ')),
  ].join('\n');
}

/** The two launches' settings, sources and headers, side by side. The sources are paired whatever their names. */
export function launchTexts(base: Launch, candidate: Launch): Texts[] {
  const headersOf = ({ files, source }: Launch): string[] => Object.keys(files).filter((name) => name !== source);
  const headers = [...new Set([...headersOf(base), ...headersOf(candidate)])];
  return [
    { title: 'Launch', base: settingsOf(base), candidate: settingsOf(candidate) },
    {
      title: [...new Set([base.source, candidate.source])].join(' → '),
      base: base.files[base.source] ?? '',
      candidate: candidate.files[candidate.source] ?? '',
    },
    ...headers.map((name) => ({ title: name, base: base.files[name] ?? '', candidate: candidate.files[name] ?? '' })),
  ];
}
