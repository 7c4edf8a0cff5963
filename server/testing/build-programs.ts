import { build } from 'vite';

// Device hosts, runners and the CLI are processes of their own, so tests need them built.
export default async function buildPrograms() {
  await build({ mode: 'server', logLevel: 'error' });
}
