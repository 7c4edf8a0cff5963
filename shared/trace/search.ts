import type { TrackSpan } from '../model/timeline.ts';
import { shortKernelName } from './kernel-name.ts';

export const MAX_SEARCH_LENGTH = 500;

/** It asks for the match at a position or, without one, for the first from a time on. */
export interface SpanSearch {
  text: string;
  position?: number;
  fromNs?: number;
}

/** A page of the spans whose names hold a text, in order of time. Positions count from 0. */
export interface SpanMatches {
  total: number;
  /** The match that was asked for, and the one that `spans` starts with. */
  position: number;
  first: number;
  spans: TrackSpan[];
  /** Set if live data held too many spans, so that only those from this time on were searched. */
  sinceNs?: number;
}

/** A test of names, which ignores case, and takes the short name that is shown as well as the full one. */
export function nameMatcher(text: string): (name: string) => boolean {
  const wanted = text.trim().toLowerCase();
  // The words of a short name come from the full one, which spares shortening most names.
  const [firstWord = ''] = /\w+/.exec(wanted.replace('lambda', '')) ?? [];
  return (name) => {
    const full = name.toLowerCase();
    return full.includes(wanted) || (full.includes(firstWord) && shortKernelName(name).toLowerCase().includes(wanted));
  };
}
