import buildPrograms from '../../server/testing/build-programs.ts';
import { buildStandIn, buildSyclPrograms } from './programs.js';

export default async function buildForTests() {
  await buildPrograms();
  await buildStandIn();
  await buildSyclPrograms();
}
