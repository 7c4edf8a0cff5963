import { cppLanguage } from '@codemirror/lang-cpp';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const QUALIFIERS = /\b(?:__)?(?:kernel|global|local|constant|private|read_only|write_only|read_write)\b/g;

/** The C++ grammar reads OpenCL C once its qualifiers are spaces. */
const language = cppLanguage.configure({
  wrap: (_, input, fragments, ranges) => {
    const blanked = input.read(0, input.length).replace(QUALIFIERS, (word) => ' '.repeat(word.length));
    return cppLanguage.parser.startParse(blanked, fragments, ranges);
  },
});

const matcher = new MatchDecorator({ regexp: QUALIFIERS, decoration: Decoration.mark({ class: 'cm-qualifier' }) });
const qualifiers = ViewPlugin.define(
  (view) => ({
    marks: matcher.createDeco(view),
    update(update: ViewUpdate): void {
      this.marks = matcher.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

const colors = HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier], color: 'var(--accent)' },
  { tag: tags.typeName, color: 'var(--good)' },
  { tag: [tags.number, tags.string, tags.character], color: 'var(--warning)' },
  { tag: [tags.processingInstruction, tags.meta], color: 'var(--danger)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

export const openCl: Extension = [language, qualifiers, syntaxHighlighting(colors)];
