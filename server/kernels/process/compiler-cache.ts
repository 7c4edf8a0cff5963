// What the compilers answered lately. The editor's check and every run after it would ask them the same.
import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';
import { attempt } from '../../../shared/base/errors.ts';
import type { Service } from '../../app/app.ts';
import type { Requester } from './confine.ts';

const MAX_BYTES = 2 ** 25;
/** These expand to something else at each compilation. */
const CLOCK_MACRO = /__(DATE|TIME|TIMESTAMP)__/;

/** Answers are kept serialised, so that no caller can change another's. */
const answers: Service<LRUCache<string, Buffer>> = () =>
  new LRUCache({ maxSize: MAX_BYTES, sizeCalculation: (answer) => answer.length });

/** Changes when the compiler is upgraded. */
function stampOf(compiler = ''): unknown {
  const stats = attempt(() => statSync(compiler));
  return [stats?.ino, stats?.size, stats?.ctimeMs];
}

/**
 * `inputs` must hold all that the answer depends on. Only a success is kept, and only for the user who asked: a quick
 * answer would tell others what that user had compiled.
 */
export async function cachedAnswer<Answer extends { failed: boolean }>(
  { app, user }: Requester,
  compiler: string | undefined,
  inputs: unknown,
  ask: () => Promise<Answer>,
): Promise<Answer> {
  const question = JSON.stringify([user.name, stampOf(compiler), inputs]);
  const key = hash('sha256', question);
  const known = app.get(answers).get(key);
  if (known) return deserialize(known) as Answer;
  const answer = await ask();
  if (!answer.failed && !CLOCK_MACRO.test(question)) app.get(answers).set(key, serialize(answer));
  return answer;
}
