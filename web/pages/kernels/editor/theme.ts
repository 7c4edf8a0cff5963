import { EditorView } from '@codemirror/view';

const tint = (token: string, percent: number): string => `color-mix(in srgb, var(${token}) ${percent}%, transparent)`;

/** Every colour is one of the page's tokens, so one theme serves light and dark. */
export const theme = EditorView.theme({
  '&': { height: '100%', fontSize: '12px', backgroundColor: 'var(--surface)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '18px' },
  '.cm-cursor': { borderColor: 'var(--text)' },
  '.cm-placeholder': { color: 'var(--muted)' },
  '.cm-gutters': { border: 'none', backgroundColor: 'var(--surface)', color: 'var(--muted)' },
  '.cm-foldGutter': { display: 'none !important' },
  '.cm-activeLine, .cm-activeLineGutter': { backgroundColor: tint('--muted', 7) },
  '.cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground': {
    background: tint('--accent', 20),
  },
  '.cm-selectionMatch': { backgroundColor: tint('--good', 18) },
  '.cm-panels, .cm-tooltip': {
    border: '1px solid var(--border)',
    backgroundColor: 'var(--surface)',
    color: 'var(--text)',
  },
  '.cm-button, .cm-textfield': { background: 'var(--surface)' },
  '.cm-qualifier': { color: 'var(--accent)' },
  '.cm-comment .cm-qualifier': { color: 'inherit' },
  '.cm-region': { boxShadow: 'inset 3px 0 var(--region)', backgroundColor: tint('--region', 6) },
  '.cm-region[data-label]::after': {
    content: 'attr(data-label)',
    position: 'sticky',
    right: '4px',
    float: 'right',
    marginLeft: '12px',
    padding: '0 6px',
    borderRadius: '4px',
    backgroundColor: 'color-mix(in srgb, var(--region) 25%, var(--surface))',
    font: '600 11px/18px var(--font)',
  },
  '.cm-heat': { padding: '0 4px', color: 'var(--text)', fontSize: '11px', textAlign: 'right' },
});
