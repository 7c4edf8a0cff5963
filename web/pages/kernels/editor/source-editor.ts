// CodeMirror is most of the page's weight, so only Editor.svelte imports this, and lazily.
import { lintGutter, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { Compartment, EditorState, Prec, type Text } from '@codemirror/state';
import { EditorView, keymap, placeholder, type ViewUpdate } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import { clamp } from '../../../../shared/base/numbers.ts';
import type { Heat, Lines, Mark, RegionBand } from './annotations.ts';
import { heatGutter, showHeat, showRegions } from './decorations.ts';
import { openCl } from './opencl.ts';
import { theme } from './theme.ts';

export interface EditorOptions {
  text: string;
  label: string;
  hint?: string;
  /** Without it the text is read-only. `follow` says where some lines went, or null if they were deleted. */
  onchange?: (text: string, follow: (lines: Lines) => Lines | null) => void;
  onselect?: (lines: Lines, isRange: boolean) => void;
  /** Mod+Enter, which CodeMirror would otherwise take for a new line. */
  onsubmit?: () => void;
}

export class SourceEditor {
  readonly #view: EditorView;
  readonly #decorations = new Compartment();

  constructor(parent: HTMLElement, options: EditorOptions) {
    const submit = (): boolean => {
      options.onsubmit?.();
      return true;
    };
    this.#view = new EditorView({
      parent,
      doc: options.text,
      extensions: [
        Prec.high(keymap.of([{ key: 'Mod-Enter', run: submit }])),
        lintGutter(),
        basicSetup,
        heatGutter,
        openCl,
        theme,
        placeholder(options.hint ?? ''),
        this.#decorations.of([]),
        EditorState.readOnly.of(!options.onchange),
        EditorView.contentAttributes.of({ 'aria-label': options.label, tabindex: '0' }),
        EditorView.updateListener.of((update) => report(update, options)),
      ],
    });
  }

  setMarks(marks: Mark[]): void {
    const { state } = this.#view;
    this.#view.dispatch(
      setDiagnostics(
        state,
        marks.map((mark) => diagnosticOf(mark, state)),
      ),
    );
  }

  decorate(heat: Heat[], regions: RegionBand[]): void {
    this.#view.dispatch({ effects: this.#decorations.reconfigure([showHeat(heat), showRegions(regions)]) });
  }

  /** Selects the lines and scrolls to them. */
  reveal({ first, last }: Lines): void {
    const { doc } = this.#view.state;
    const [anchor, head] = [lineAt(doc, last).to, lineAt(doc, first).from];
    this.#view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(head, { y: 'center' }) });
  }

  destroy(): void {
    this.#view.destroy();
  }
}

const lineAt = (doc: Text, line: number): ReturnType<Text['line']> => doc.line(clamp(line, 1, doc.lines));

function diagnosticOf({ line, column, severity, message }: Mark, state: EditorState): Diagnostic {
  const { from, to } = lineAt(state.doc, line);
  const at = Math.min(to, from + (column ?? 1) - 1);
  const word = column ? state.wordAt(at) : { from, to };
  return { from: word?.from ?? at, to: word?.to ?? Math.min(to, at + 1), severity, message };
}

function report(update: ViewUpdate, { onchange, onselect }: EditorOptions): void {
  const { doc, selection } = update.state;
  if (update.docChanged) onchange?.(doc.toString(), (lines) => follow(lines, update));
  if (!update.selectionSet && !update.docChanged) return;
  const { from, to, empty } = selection.main;
  // Selecting whole lines ends at the start of the next one.
  onselect?.({ first: doc.lineAt(from).number, last: doc.lineAt(empty ? to : to - 1).number }, !empty);
}

function follow({ first, last }: Lines, { startState, state, changes }: ViewUpdate): Lines | null {
  const from = changes.mapPos(lineAt(startState.doc, first).from, 1);
  const to = changes.mapPos(lineAt(startState.doc, last).to, -1);
  return from < to ? { first: state.doc.lineAt(from).number, last: state.doc.lineAt(to).number } : null;
}
