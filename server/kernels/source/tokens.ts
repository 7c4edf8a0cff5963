import { takingTurns } from '../../system/turns.ts';

/** A token of preprocessed source. A whole #pragma is one token, and an operator is a token for each character. */
export interface Token {
  text: string;
  /** Offsets in the preprocessed text. */
  start: number;
  end: number;
  /** In the user's source. */
  file: string;
  line: number;
}

const TOKEN = /\n|#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\p{L}\p{N}_$]+|\S/gu;
const TOKENS_A_STEP = 4096;
const CLOSER: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

function* tokensIn(source: string): Generator<Token> {
  let file = '';
  let line = 1;
  for (const { 0: text, index: start } of source.matchAll(TOKEN)) {
    const marker = text[0] === '#' && /^#line (\d+) "(.*)"/.exec(text);
    if (text === '\n') line++;
    else if (marker) [line, file] = [Number(marker[1]) - 1, marker[2]];
    else yield { text, start, end: start + text.length, file, line };
  }
}

export const tokenize = (source: string): Token[] => [...tokensIn(source)];

/** For a whole source, which may be long enough to hold up the server. */
export async function tokenizeInTurns(source: string): Promise<Token[]> {
  const [tokens, giveWay] = [[] as Token[], takingTurns()];
  for (const token of tokensIn(source)) if (tokens.push(token) % TOKENS_A_STEP === 0) await giveWay();
  return tokens;
}

export const opensBracket = ({ text }: Token): boolean => Object.hasOwn(CLOSER, text);

/** The index of the bracket that closes the one at `open`, or of the last token if none does. */
export function closing(tokens: Token[], open: number): number {
  const opener = tokens[open].text;
  for (let at = open, depth = 0; at < tokens.length; at++) {
    if (tokens[at].text === opener) depth++;
    else if (tokens[at].text === CLOSER[opener] && --depth === 0) return at;
  }
  return tokens.length - 1;
}

/** Replaces a stretch of text, which may be empty. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

export const before = ({ start }: Token, text: string): Edit => ({ start, end: start, text });
export const after = ({ end }: Token, text: string): Edit => ({ start: end, end, text });
export const instead = ({ start, end }: Token, text: string): Edit => ({ start, end, text });

/** Removes tokens, and keeps the lines of what follows. */
export function erase(source: string, first: Token, last: Token): Edit {
  const text = source.slice(first.start, last.end).replace(/^(?!#line ).*/gm, '');
  return { start: first.start, end: last.end, text };
}

/** Insertions at one place keep their order, and come before a replacement there. */
export function applyEdits(source: string, edits: Edit[]): string {
  let result = '';
  let copied = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += source.slice(copied, start) + text;
    copied = end;
  }
  return result + source.slice(copied);
}

/** The first of the `wanted` tokens that is outside brackets. */
export function nextOutside(tokens: Token[], from: number, ...wanted: string[]): number {
  let at = from;
  while (at < tokens.length - 1 && !wanted.includes(tokens[at].text))
    at = (opensBracket(tokens[at]) ? closing(tokens, at) : at) + 1;
  return Math.min(at, tokens.length - 1);
}
