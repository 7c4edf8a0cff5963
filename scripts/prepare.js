// npm runs this before it packs the package or installs it from git: what is shipped must need no dev dependency.
import { bundle, declareClient, describeAnswers } from './setup/bundles.js';
import { installNpmPackages } from './setup/npm-packages.js';

await installNpmPackages();
await bundle('server');
await bundle('web');
await declareClient();
await describeAnswers();
