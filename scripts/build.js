import { declareClient } from './setup/bundles.js';
import { setUp } from './setup/index.js';
import { isCheckout } from './setup/shell.js';

await setUp();
if (isCheckout) await declareClient();
