import { readdirSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin, type ViteUserConfig } from 'vitest/config';

const root = import.meta.dirname;

/** Each `NAME.entry.ts` in a folder is a program of its own, built as `NAME.js`. */
function entriesIn(folder: string): Record<string, string> {
  const files = readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' });
  return Object.fromEntries(
    files
      .filter((file) => file.endsWith('.entry.ts'))
      .map((file) => [path.basename(file, '.entry.ts'), path.join(root, folder, file)]),
  );
}

function nodePrograms(folder: string): ViteUserConfig {
  return {
    // Bundled, since loading its many modules, most of them unused, slows every command.
    ssr: { noExternal: ['zod', 'd3-array', 'internmap'] },
    build: {
      ssr: true,
      target: 'node20',
      outDir: `dist/${folder}`,
      sourcemap: true,
      rolldownOptions: { input: entriesIn(folder) },
    },
  };
}

/** Writes `NAME.gz` beside each asset, for the server to send as it is. */
const gzipAssets: Plugin = {
  name: 'gzip-assets',
  writeBundle({ dir = '' }, bundle) {
    for (const [name, file] of Object.entries(bundle).filter(([name]) => name.startsWith('assets/'))) {
      const content = file.type === 'chunk' ? file.code : file.source;
      writeFileSync(path.join(dir, `${name}.gz`), gzipSync(content, { level: 9 }));
    }
  },
};

/** Every zod schema refers to the writer of JSON Schemas, which no bundler can therefore drop. The page never calls it. */
const withoutJsonSchema: Plugin = {
  name: 'without-json-schema',
  apply: 'build',
  transform: {
    filter: { id: /\/zod\/v4\/core\/(json-schema-processors|to-json-schema)\.js$/ },
    handler: (code) =>
      [
        `const absent = () => { throw new Error('The page is built without JSON Schema.'); };`,
        ...[...code.matchAll(/^export (?:const|function) (\w+)/gm)].map(([, name]) => `export { absent as ${name} };`),
      ].join('\n'),
  },
};

/** What every page needs. In one chunk, the global styles come before those of components. */
const shellChunk = { name: 'shell', tags: ['$initial' as const] };

/** Shared by some pages, and too large to send to the others. */
const LARGE_PARTS = [
  /\/web\/(views\/(timeline|threads|explanation|verdict|counter-picker)|pages\/(kernels|recordings))\/|\/web\/ui\/DataTable/,
  /\/shared\/(counters\/|kernels\/|threads\/|compare\/|verdict\/|trace\/|api\/(kernels|mix|compare|explain)\.ts|base\/text\.ts)/,
  /\/node_modules\/(d3-|chardet|diff\/|fastest-levenshtein)/,
];

/** A request costs as much as many kilobytes do, so the small modules that pages share come in one script. */
const commonChunk = {
  name: 'common',
  test: (id: string) => !LARGE_PARTS.some((part) => part.test(id)),
  minShareCount: 2,
};

const page: ViteUserConfig = {
  root: path.join(root, 'web'),
  // Relative URLs let a proxy serve the page under any path.
  base: './',
  plugins: [svelte({ configFile: false }), withoutJsonSchema, gzipAssets],
  build: {
    outDir: path.join(root, 'dist/web'),
    emptyOutDir: true,
    chunkSizeWarningLimit: 600,
    modulePreload: { polyfill: false },
    rolldownOptions: { output: { codeSplitting: { groups: [shellChunk, commonChunk] } } },
  },
};

const tests: ViteUserConfig = {
  plugins: [svelte({ configFile: false })],
  // A test with `@vitest-environment happy-dom` gets Svelte as a browser does, with effects that run.
  environments: { client: { resolve: { conditions: ['browser'] } } },
  test: {
    include: ['{shared,server,web,scripts,native}/**/*.test.ts'],
    globalSetup: 'server/testing/build-programs.ts',
    reporters: ['default', './scripts/testing/vitest-skips.ts'],
    setupFiles: 'shared/testing/seed.ts',
    // Tests spend much of their time waiting for other processes.
    maxWorkers: Math.max(3, Math.floor(os.availableParallelism() / 2)),
    // Only a hang should fail a test on time, however slow the machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000 } },
  },
};

const testbed: ViteUserConfig = {
  test: { ...tests.test, include: ['testbed/**/*.test.ts'], globalSetup: 'testbed/setup/global.js' },
};

export default defineConfig(({ mode }) => {
  if (mode === 'test') return tests;
  if (mode === 'testbed') return testbed;
  if (mode === 'server' || mode === 'bench') return nodePrograms(mode);
  return page;
});
