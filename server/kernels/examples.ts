import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Example } from '../../shared/api/kernels.ts';
import { launch } from '../../shared/kernels/launch.ts';
import { packageRoot } from '../system/paths.ts';
import { withSourceFiles } from './load-launch.ts';

export const EXAMPLES_FOLDER = path.join(packageRoot, 'examples');
/** Each is a launch file in that folder. */
const EXAMPLES = ['imbalance', 'gemm', 'reduction', 'spmv', 'stencil'];

export function readExamples(): Example[] {
  return EXAMPLES.map((id) => {
    const given = launch.parse(JSON.parse(readFileSync(path.join(EXAMPLES_FOLDER, `${id}.json`), 'utf8')));
    return {
      id,
      title: given.title ?? id,
      description: given.description ?? '',
      launch: withSourceFiles(given, EXAMPLES_FOLDER),
    };
  });
}
