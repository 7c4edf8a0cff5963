// npm runs this when it installs the package. A checkout is built by `npm start` or `npm run build` instead.
import { isCheckout } from './setup/shell.js';
import { buildNative } from './setup/native.js';
import { setUpSystemPackages } from './setup/system-packages.js';

if (!isCheckout) {
  await setUpSystemPackages({ mayInstall: false });
  await buildNative();
}
