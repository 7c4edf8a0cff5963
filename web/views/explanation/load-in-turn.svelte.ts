import { untrack } from 'svelte';
import { load, type Task } from '../../core/task.svelte.ts';

/**
 * As `load`, for an input that may keep changing. While `follows`, a change waits for the answer that is on its way,
 * since a busy server would otherwise never get to give one. Call it in a component.
 */
export function loadInTurn<Input, Value>(
  read: () => Input,
  follows: () => boolean,
  work: (input: Input, signal: AbortSignal) => Promise<Value>,
): Task<Value> {
  const latest = $derived.by(read);
  let input = $state.raw(untrack(() => latest));
  const task = load((signal) => work(input, signal));
  $effect(() => {
    if (!follows() || !task.running) input = latest;
  });
  return task;
}
