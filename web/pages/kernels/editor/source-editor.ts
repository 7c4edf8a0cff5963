// CodeMirror is most of the page's weight, so only Editor.svelte imports this, and lazily.
import { isolateHistory } from '@codemirror/commands';
import { lintGutter, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { Compartment, EditorState, Prec, StateEffect, type ChangeSpec } from '@codemirror/state';
import { EditorView, placeholder, type ViewUpdate } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import { diffLines } from 'diff';
import type { RegionLines } from '../../../../shared/kernels/launch.ts';
import { runCommandForKey } from '../../../core/commands.svelte.ts';
import type { Heat, Lines, Mark, RegionBand } from './annotations.ts';
import { heatGutter, showHeat, showRegions } from './decorations.ts';
import { openCl } from './opencl.ts';
import { lineAt, markedRegions, setRegions } from './regions.ts';
import { theme } from './theme.ts';

export interface EditorOptions {
  text: string;
  label: string;
  hint?: string;
  /** Where the editor leaves its undo history and cursor, for the next editor of the same text. */
  memory?: { state?: EditorState };
  /** Without it the text is read-only. */
  onchange?: (text: string) => void;
  /** An edit or an undo has changed the marked regions. */
  onregions?: (regions: RegionLines[]) => void;
  onselect?: (lines: Lines, isRange: boolean) => void;
}

/** The page's own keys come before CodeMirror's, which has uses of its own for Mod+Enter and Ctrl+M. */
const pageKeys = EditorView.domEventHandlers({
  keydown(event) {
    runCommandForKey(event);
    return event.defaultPrevented;
  },
});

export class SourceEditor {
  readonly #view: EditorView;
  readonly #decorations = new Compartment();
  readonly #memory: { state?: EditorState };

  constructor(parent: HTMLElement, options: EditorOptions, regions: RegionLines[]) {
    const extensions = [
      Prec.highest(pageKeys),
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
    ];
    this.#memory = options.memory ?? {};
    const { state: left } = this.#memory;
    const state =
      left?.doc.toString() === options.text
        ? left.update({ effects: StateEffect.reconfigure.of([extensions, markedRegions]) }).state
        : EditorState.create({ doc: options.text, extensions: [extensions, markedRegions.init(() => regions)] });
    this.#view = new EditorView({ parent, state });
  }

  /** One step for undo. Only the lines that differ are replaced, so that regions and the cursor stay with theirs. */
  setText(text: string): void {
    const { state } = this.#view;
    const wanted = state.toText(text);
    if (wanted.eq(state.doc)) return;
    let from = 0;
    const changes = diffLines(state.doc.toString(), wanted.toString()).flatMap(
      ({ added, removed, value }): ChangeSpec[] => {
        if (added) return [{ from, insert: value }];
        from += value.length;
        return removed ? [{ from: from - value.length, to: from }] : [];
      },
    );
    this.#view.dispatch({ changes, annotations: isolateHistory.of('full') });
  }

  /** Marking, renaming and removing a region are steps that undo takes back too. */
  setRegions(regions: RegionLines[]): void {
    if (JSON.stringify(regions) === JSON.stringify(this.#view.state.field(markedRegions))) return;
    this.#view.dispatch({ effects: setRegions.of(regions), annotations: isolateHistory.of('full') });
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
    this.#memory.state = this.#view.state;
    this.#view.destroy();
  }
}

function diagnosticOf({ line, column, severity, message }: Mark, state: EditorState): Diagnostic {
  const { from, to } = lineAt(state.doc, line);
  const at = Math.min(to, from + (column ?? 1) - 1);
  const word = column ? state.wordAt(at) : { from, to };
  return { from: word?.from ?? at, to: word?.to ?? Math.min(to, at + 1), severity, message };
}

function report(update: ViewUpdate, { onchange, onregions, onselect }: EditorOptions): void {
  const { doc, selection } = update.state;
  if (update.docChanged) onchange?.(doc.toString());
  const regions = update.state.field(markedRegions);
  if (regions !== update.startState.field(markedRegions)) onregions?.(regions);
  if (!update.selectionSet && !update.docChanged) return;
  const { from, to, empty } = selection.main;
  // Selecting whole lines ends at the start of the next one.
  onselect?.({ first: doc.lineAt(from).number, last: doc.lineAt(empty ? to : to - 1).number }, !empty);
}
