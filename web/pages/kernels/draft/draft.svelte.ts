import type { EditorState } from '@codemirror/state';
import type { Program } from '../../../../shared/kernels/launch.ts';
import { newContent, type Content, type DataFiles } from './content.ts';
import { DraftStore, type SavedDraft } from './store.ts';

const TAB_KEY = 'zescope.tab-draft';
const newId = (): string => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;

export const savedDrafts = new DraftStore(localStorage);

export type DraftParts = Pick<SavedDraft, 'content' | 'run' | 'otherForms'> & { data?: DataFiles };

/** What the user is working on. Each page load saves under an id of its own, so two tabs never overwrite each other. */
export class Draft {
  id = $state(newId());
  content = $state(newContent());
  data = $state.raw<DataFiles>({});
  /** The stored run that it was last run as, or opened from. */
  run = $state<string>();
  otherForms = $state.raw<NonNullable<SavedDraft['otherForms']>>({});
  /** The file in the editor. */
  file = $state(this.content.source);
  /** The browser had no room for it. */
  unsaved = $state(false);
  #editors: Record<string, { state?: EditorState }> = {};

  readonly isEmpty = $derived(
    this.content.binary === undefined && Object.values(this.content.files).every((text) => text.trim() === ''),
  );
  readonly program: Program = $derived.by(() => {
    const { source, binary, files, defines, include, options } = this.content;
    return $state.snapshot({ source, binary, files, defines, include, options });
  });

  constructor() {
    const saved = savedDrafts.list();
    const tabId = sessionStorage.getItem(TAB_KEY);
    const last: SavedDraft | undefined = tabId ? saved.find(({ id }) => id === tabId) : saved[0];
    if (last) this.open(last);
  }

  /** The draft that was here stays among the saved ones. */
  open({ content, data = {}, run, otherForms = {} }: DraftParts): void {
    this.id = newId();
    this.content = structuredClone(content);
    this.data = data;
    this.run = run;
    this.otherForms = otherForms;
    this.file = content.source;
    this.save();
    savedDrafts.tidy();
  }

  snapshot(): Content {
    return $state.snapshot(this.content) as Content;
  }

  save(): void {
    sessionStorage.setItem(TAB_KEY, this.id);
    const draft = {
      id: this.id,
      savedMs: Date.now(),
      content: this.snapshot(),
      run: this.run,
      otherForms: this.otherForms,
    };
    this.unsaved = !this.isEmpty && !savedDrafts.save(draft);
  }

  /** An editor takes up what it finds here only if the text is still the same. */
  editorMemory(file: string): { state?: EditorState } {
    return (this.#editors[`/${file}`] ??= {});
  }

  /** Opens an empty file, to paste into. */
  addFile(name: string): void {
    this.content.files[name] ??= '';
    this.file = name;
  }

  removeFile(name: string): void {
    delete this.content.files[name];
    this.data = Object.fromEntries(Object.entries(this.data).filter(([other]) => other !== name));
    if (this.file === name) this.file = this.content.source;
  }
}
