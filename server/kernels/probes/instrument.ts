// Puts calls of the probes into the kernel's own body. A wrapper kernel would lose its attributes and __local arrays.
import type { Launch } from '../../../shared/kernels/launch.ts';
import { withoutRegionMarks } from '../source/translate.ts';
import {
  callsByCallee,
  callsIn,
  isKernelKeyword,
  reachedFrom,
  tokensOf,
  type FunctionOutline,
  type Outline,
} from '../source/outline.ts';
import { nextOutside, after, applyEdits, before, closing, erase, instead, type Edit } from '../source/tokens.ts';
import { findSpans, regionsOf, type Region, type RegionSpan } from './regions.ts';
import { parseStatement, statementsAround } from './statements.ts';

export interface Instrumented {
  /** Calls the functions that a probe form defines. */
  text: string;
  regions: Region[];
  hasLoop: boolean;
}

const RECORDS = '__global uint* restrict zescope_records';
const PROLOGUE =
  '{ zescope_state zescope_own = {zescope_records}; __private zescope_state* const zescope = &zescope_own; zescope_enter(zescope);';
const JUMPS = new Set(['return', 'break', 'continue', 'goto']);
const LOOPS = new Set(['for', 'while', 'goto']);

class Rewrite {
  readonly edits: Edit[] = [];

  constructor(
    readonly source: Outline,
    readonly kernel: FunctionOutline,
    readonly spans: RegionSpan[],
    readonly regions: Region[],
  ) {}

  /** Adds to the parameters or arguments in the parentheses that open at `open`. */
  append(open: number, item: string): void {
    const { tokens } = this.source;
    const close = closing(tokens, open);
    const isVoid = close === open + 2 && tokens[open + 1].text === 'void';
    if (isVoid) this.edits.push(instead(tokens[open + 1], ''));
    this.edits.push(instead(tokens[close], `${isVoid || close === open + 1 ? '' : ', '}${item})`));
  }

  markRegions(): void {
    const { tokens } = this.source;
    for (const span of this.spans.toReversed()) {
      const end = this.#call('end', span);
      const last = tokens[span.last];
      this.edits.push(
        span.kind === 'marks' ? instead(last, end) : after(last, ` ${end}${span.kind === 'lone' ? ' }' : ''}`),
      );
    }
    for (const span of this.spans) {
      const begin = `${span.kind === 'lone' ? '{ ' : ''}${this.#call('begin', span)} `;
      const first = tokens[span.first];
      if (span.kind === 'marks') this.edits.push(instead(first, begin));
      // A #pragma must keep a line of its own.
      else this.edits.push(before(first, first.text.startsWith('#') ? `${begin}\n#line ${first.line}\n` : begin));
    }
  }

  /** A jump ends the regions that it leaves, and the kernel's returns all lead to its one exit. */
  redirectJumps(owner: FunctionOutline): void {
    const { tokens } = this.source;
    for (let at = owner.body!; at < owner.last; at++) {
      if (!JUMPS.has(tokens[at].text)) continue;
      const ends = this.#regionsLeft(owner, at)
        .map((span) => `${this.#call('end', span)} `)
        .join('');
      const isReturn = tokens[at].text === 'return';
      if (!ends && !(isReturn && owner === this.kernel)) continue;
      const semicolon = nextOutside(tokens, at, ';');
      const [opening, closer] = isReturn
        ? this.#aroundReturn(owner, semicolon > at + 1, ends)
        : [`{ ${ends}${tokens[at].text}`, '; }'];
      this.edits.push(instead(tokens[at], opening), instead(tokens[semicolon], closer));
    }
  }

  #call(action: 'begin' | 'end', span: RegionSpan): string {
    return `zescope_${action}(zescope, ${this.regions.findIndex(({ name }) => name === span.name)});`;
  }

  /** What replaces `return` and its semicolon. Working out the result still counts as inside the region. */
  #aroundReturn(owner: FunctionOutline, hasValue: boolean, ends: string): [string, string] {
    const type = this.source.tokens
      .slice(owner.first, owner.parameters - 1)
      .map(({ text }) => text)
      .join(' ')
      .replace(/__attribute__ \( \(.*?\) \)( \))*|\b(static|extern|_*inline_*|_*kernel)\b/g, '')
      .trim();
    if (type !== 'void') return [`{ ${type} zescope_result =`, `; ${ends}return zescope_result; }`];
    return ['{', `${hasValue ? ';' : ''} ${ends}${owner === this.kernel ? 'goto zescope_exit' : 'return'}; }`];
  }

  /** Innermost first. */
  #regionsLeft(owner: FunctionOutline, jump: number): RegionSpan[] {
    const { tokens } = this.source;
    const inside = this.spans.filter(({ first, last }) => first <= jump && jump <= last).toReversed();
    const keyword = tokens[jump].text;
    if (inside.length === 0 || keyword === 'return') return inside;
    const isLabel = (at: number): boolean =>
      at > owner.body! && tokens[at].text === tokens[jump + 1].text && tokens[at + 1].text === ':';
    const target =
      keyword === 'goto'
        ? tokens.findIndex((_, at) => isLabel(at))
        : (statementsAround(parseStatement(tokens, owner.body!), jump).findLast(
            ({ kind }) => kind === 'loop' || (kind === 'switch' && keyword === 'break'),
          )?.first ?? jump);
    return inside.filter(({ first, last }) => target < first || target > last);
  }
}

/** The functions that hold a region, or call one that does. They are passed the probes' state. */
function needingState(source: Outline, reached: FunctionOutline[], spans: RegionSpan[]): Set<string> {
  const callers = callsByCallee(source, reached);
  const names = new Set(spans.map(({ owner }) => owner.name));
  for (const name of names) for (const { caller } of callers.get(name) ?? []) names.add(caller.name);
  names.delete(reached[0].name);
  return names;
}

/** Instrumented text whose kernel also takes the share to record. As an argument, it costs no read of memory. */
export const takingShare = (text: string): string =>
  text
    .replaceAll(RECORDS, `${RECORDS}, uint zescope_share`)
    .replace('{zescope_records}', '{zescope_records, zescope_share}');

export function instrument(
  source: Outline,
  kernelName: string,
  launch: Pick<Launch, 'source' | 'regions'>,
): Instrumented {
  const { text, tokens, functions } = source;
  const reached = reachedFrom(source, kernelName);
  const [kernel] = reached;
  const spans = findSpans(source, reached, launch.regions, launch.source);
  const rewrite = new Rewrite(source, kernel, spans, regionsOf(source, reached, spans));
  const stateful = needingState(source, reached, spans);

  const isReached = new Set(reached);
  for (const declared of functions) {
    const { name, first, last, parameters, body } = declared;
    // Functions that the kernel never reaches go, since they may call one whose parameters change.
    if (body !== undefined && !isReached.has(declared)) rewrite.edits.push(erase(text, tokens[first], tokens[last]));
    else if (name === kernelName) rewrite.append(parameters, RECORDS);
    else if (stateful.has(name)) {
      rewrite.append(parameters, '__private zescope_state* zescope');
      rewrite.edits.push(
        ...tokens
          .slice(first, parameters)
          .filter(isKernelKeyword)
          .map((token) => instead(token, '')),
      );
    }
  }
  for (const owner of reached) {
    for (const call of callsIn(source, owner)) if (stateful.has(tokens[call].text)) rewrite.append(call + 1, 'zescope');
    rewrite.redirectJumps(owner);
  }
  rewrite.markRegions();
  rewrite.edits.push(
    instead(tokens[kernel.body!], PROLOGUE),
    instead(tokens[kernel.last], 'zescope_exit: zescope_leave(zescope); }'),
  );
  const hasLoop = reached.some((one) => tokensOf(source, one).some((token) => LOOPS.has(token.text)));
  return { text: withoutRegionMarks(applyEdits(text, rewrite.edits)), regions: rewrite.regions, hasLoop };
}
