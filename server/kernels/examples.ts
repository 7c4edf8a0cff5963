import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Example } from '../../shared/api/kernels.ts';
import { launch } from '../../shared/kernels/launch.ts';
import { packageRoot } from '../paths.ts';
import { withSourceFiles } from './load-launch.ts';

/** Each is a launch file in examples/. */
const EXAMPLES = ['imbalance', 'gemm', 'reduction', 'spmv', 'stencil'];

export function readExamples(): Example[] {
  const folder = path.join(packageRoot, 'examples');
  return EXAMPLES.map((id) => {
    const given = launch.parse(JSON.parse(readFileSync(path.join(folder, `${id}.json`), 'utf8')));
    return {
      id,
      title: given.title ?? id,
      description: given.description ?? '',
      launch: withSourceFiles(given, folder),
    };
  });
}
