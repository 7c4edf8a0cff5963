import { closing, opensBracket, tokenize, type Token } from './tokens.ts';

/** A function's prototype or definition. The numbers are token indexes. */
export interface FunctionOutline {
  name: string;
  isKernel: boolean;
  first: number;
  last: number;
  /** The parenthesis that opens its parameters. */
  parameters: number;
  /** The brace that opens its body, if it has one. */
  body?: number;
}

/** Preprocessed source and where its functions lie. */
export interface Outline {
  text: string;
  tokens: Token[];
  functions: FunctionOutline[];
}

const NOT_A_FUNCTION = /^(__attribute(__)?|_Alignas|_Static_assert|_*typeof_*|_*asm_*)$/;
export const isKernelKeyword = ({ text }: Token): boolean => text === 'kernel' || text === '__kernel';

/** Reads one declaration at file scope. It is a function if it has `parameters`. */
function readDeclaration(tokens: Token[], first: number): { last: number; parameters?: number; body?: number } {
  let parameters: number | undefined;
  let isData = false;
  for (let at = first; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === ';') return { last: at, parameters };
    if (text === '{' && parameters !== undefined) return { last: closing(tokens, at), parameters, body: at };
    if (text === '=' || text === 'typedef') isData = true;
    if (text === '(' && !isData && at > first && !NOT_A_FUNCTION.test(tokens[at - 1].text)) parameters ??= at;
    if (opensBracket(tokens[at])) at = closing(tokens, at);
  }
  return { last: tokens.length - 1 };
}

export function outline(text: string): Outline {
  const tokens = tokenize(text);
  const functions: FunctionOutline[] = [];
  for (let first = 0; first < tokens.length; first++) {
    if (tokens[first].text.startsWith('#')) continue;
    const { last, parameters, body } = readDeclaration(tokens, first);
    if (parameters !== undefined) {
      const isKernel = tokens.slice(first, parameters).some(isKernelKeyword);
      functions.push({ name: tokens[parameters - 1].text, isKernel, first, last, parameters, body });
    }
    first = last;
  }
  return { text, tokens, functions };
}

export const tokensOf = ({ tokens }: Outline, { first, last }: FunctionOutline): Token[] =>
  tokens.slice(first, last + 1);

/** The indexes of the names of the functions that one function calls. */
export function callsIn({ tokens }: Outline, { body, last }: FunctionOutline): number[] {
  const calls: number[] = [];
  for (let at = body ?? last; at < last; at++) if (tokens[at + 1].text === '(') calls.push(at);
  return calls;
}

/** A kernel's definition, and those of all the functions that it calls, directly or not. */
export function reachedFrom(source: Outline, kernel: string): FunctionOutline[] {
  const names = new Set([kernel]);
  const reached: FunctionOutline[] = [];
  for (const name of names) {
    for (const definition of source.functions.filter((other) => other.name === name && other.body !== undefined)) {
      reached.push(definition);
      for (const call of callsIn(source, definition)) names.add(source.tokens[call].text);
    }
  }
  return reached;
}

/** Every token of the code that a kernel can run. */
export function codeOf(source: Outline, kernel: string): string[] {
  return reachedFrom(source, kernel).flatMap((definition) => tokensOf(source, definition).map(({ text }) => text));
}
