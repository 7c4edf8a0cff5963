import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const tests = ['**/*.test.ts', '**/testing/**', 'e2e/**'];

function forbidImports(files, ignores, regex, message) {
  return { files, ignores, rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] } };
}

export default defineConfig(
  { ignores: ['build', 'dist', 'test-results'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['{shared,server,web,bench}/**/*.ts'],
    ignores: [...tests, '**/*.svelte.ts'],
    extends: [ts.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  forbidImports(
    ['shared/**'],
    tests,
    '^node:|^(\\.\\./)+(server|web|scripts|bench|e2e)/',
    'shared/ is pure: it imports nothing of Node or of the other folders.',
  ),
  forbidImports(['web/**'], tests, '^node:|^(\\.\\./)+(server|scripts|bench|e2e)/', 'web/ imports only shared/.'),
  forbidImports(['server/**'], tests, '^(\\.\\./)+(web|bench|e2e)/', 'server/ imports only shared/.'),
  forbidImports(
    ['server/**'],
    [...tests, 'server/{http,cli}/**'],
    '^(\\.\\./)+(web|bench|e2e|http|cli)/',
    'Features import shared/ and each other, never the http/ and cli/ edges.',
  ),
);
