import { cachedAnswer } from '../source/compiler-cache.ts';
import type { Workspace } from '../process/workspace.ts';
import { oclocPath } from './ocloc.ts';

/** Asks once, unless it fails or ocloc is replaced. */
export async function oclocAnswer<Answer>(
  workspace: Workspace,
  question: unknown,
  ask: () => Promise<Answer>,
): Promise<Answer> {
  const asking = async (): Promise<{ answer: Answer; failed: boolean }> => ({ answer: await ask(), failed: false });
  return (await cachedAnswer(workspace.app, oclocPath(workspace), question, asking)).answer;
}
