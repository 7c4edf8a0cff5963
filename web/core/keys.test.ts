import { expect, test } from 'vitest';
import { keyLabel, matchesKey } from './keys.ts';

const press = (key, code, held = {}) => ({
  key,
  code,
  ctrlKey: false,
  metaKey: false,
  shiftKey: false,
  altKey: false,
  ...held,
});

test('KeyW is a place on the keyboard, whatever letter it types', () => {
  expect(matchesKey('KeyW', press('z', 'KeyW'))).toBe(true);
  expect(matchesKey('KeyW', press('w', 'KeyZ'))).toBe(false);
});

test('modifiers must be exactly those named, but a symbol may need Shift', () => {
  expect(matchesKey('KeyW', press('w', 'KeyW', { ctrlKey: true }))).toBe(false);
  expect(matchesKey('T', press('T', 'KeyT', { shiftKey: true }))).toBe(false);
  expect(matchesKey('Mod+Shift+P', press('P', 'KeyP', { metaKey: true, shiftKey: true }))).toBe(true);
  expect(matchesKey('+', press('+', 'Equal', { shiftKey: true }))).toBe(true);
});

test('labels follow the platform', () => {
  expect([keyLabel('Mod+K', false), keyLabel('Mod+K', true), keyLabel('KeyW', false), keyLabel('+', false)]).toEqual([
    'Ctrl+K',
    '⌘+K',
    'W',
    '+',
  ]);
});
