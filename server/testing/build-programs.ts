import { bundle } from '../../scripts/setup/bundles.js';

// Device hosts, runners and the CLI are processes of their own, so tests need them built.
export default async function buildPrograms() {
  await bundle('server');
}
