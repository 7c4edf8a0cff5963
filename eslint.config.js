import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import { layersRule } from './scripts/lint/layers.js';

const tests = ['**/*.test.ts', '**/testing/**', 'e2e/**'];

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
  {
    files: ['{shared,server,web}/**/*.{ts,js,svelte}'],
    ignores: tests,
    plugins: { zescope: { rules: { layers: layersRule } } },
    rules: { 'zescope/layers': 'error' },
  },
  {
    files: ['{shared,web}/**/*.{ts,svelte}'],
    ignores: tests,
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex: '^node:', message: 'This code runs in browsers.' }] }],
    },
  },
);
