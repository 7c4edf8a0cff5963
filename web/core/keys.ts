// Keys are written as `?`, `Escape` or `Mod+Shift+P`. `Mod` is Ctrl or Cmd; `KeyW` is a key's place on any layout.
type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>;

const LABELS: Record<string, string> = { ArrowLeft: '←', ArrowRight: '→', ArrowUp: '↑', ArrowDown: '↓', Escape: 'Esc' };

const partsOf = (keys: string): string[] => keys.split(/\+(?=.)/);

export function matchesKey(keys: string, press: KeyPress): boolean {
  const parts = partsOf(keys);
  const key = parts.at(-1)!;
  // Which symbols and digits need Shift depends on the layout.
  const isSymbol = /^[^a-z]$/i.test(key);
  return (
    (key === press.code || key.toLowerCase() === press.key.toLowerCase()) &&
    parts.includes('Mod') === (press.ctrlKey || press.metaKey) &&
    parts.includes('Alt') === press.altKey &&
    (isSymbol || parts.includes('Shift') === press.shiftKey)
  );
}

export function keyLabel(keys: string, isMac: boolean): string {
  return partsOf(keys)
    .map((part) => (part === 'Mod' ? (isMac ? '⌘' : 'Ctrl') : (LABELS[part] ?? part.replace(/^Key/, ''))))
    .join('+');
}
