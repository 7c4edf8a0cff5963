import { untrack } from 'svelte';
import { matchesKey } from './keys.ts';
import { inNextFrame } from './next-frame.ts';

/** Something the user can do. The keys, the help and the palette all come from these. */
export interface Command {
  title: string;
  /** In the form that keys.ts describes. Only keys with `Mod` work while the user is typing. */
  keys?: string[];
  /** How it is done with the pointer, for the help. */
  gesture?: string;
  /** Absent for what only a gesture does. */
  run?: () => unknown;
  /** Called every frame while the key stays down, with the steps of `run` that the frame is worth. */
  hold?: (steps: number) => void;
  enabled?: () => boolean;
}

export interface CommandGroup {
  name: string;
  commands: Command[];
}

const HOLD_DELAY_MS = 120;
const HOLD_STEPS_PER_SECOND = { first: 6, gain: 14, most: 24 };

let groups = $state.raw<CommandGroup[]>([]);

export function commandGroups(): CommandGroup[] {
  return groups;
}

/** Offers commands while the calling component is shown. Where keys clash, the component shown last has them. */
export function useCommands(name: string, commands: Command[]): void {
  const group = { name, commands };
  $effect(() => {
    groups = [...untrack(() => groups), group];
    return () => queueMicrotask(() => (groups = groups.filter((other) => other !== group)));
  });
}

export function canRun(command: Command): boolean {
  return command.run !== undefined && (command.enabled?.() ?? true);
}

function ownsKey({ target, key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.closest('dialog')) return true;
  if (ctrlKey || metaKey) return false;
  if (target.matches('input[type=checkbox], button, a, summary')) return key === ' ' || key === 'Enter';
  return target.isContentEditable || target.matches('input, textarea, select');
}

function repeatWhileHeld(code: string, hold: (steps: number) => void): void {
  const released = new AbortController();
  const { signal } = released;
  addEventListener('keyup', (event) => event.code === code && released.abort(), { signal });
  addEventListener('blur', () => released.abort(), { signal });
  const start = performance.now() + HOLD_DELAY_MS;
  let last = start;
  inNextFrame(function frame() {
    if (signal.aborted) return;
    const now = performance.now();
    if (now > last) {
      const { first, gain, most } = HOLD_STEPS_PER_SECOND;
      const speed = Math.min(most, first + (gain * (now - start)) / 1000);
      hold((speed * Math.min(now - last, 50)) / 1000);
      last = now;
    }
    inNextFrame(frame);
  });
}

function findCommand(matches: (command: Command) => boolean | undefined): Command | undefined {
  return groups.flatMap(({ commands }) => commands).findLast((command) => matches(command) && canRun(command));
}

/** A command's keys, but for those that a later command has taken. */
export function keysOf(command: Command): string[] {
  const all = groups.flatMap(({ commands }) => commands);
  return command.keys?.filter((key) => all.findLast(({ keys }) => keys?.includes(key)) === command) ?? [];
}

export function runCommandForGesture(name: string): void {
  findCommand(({ gesture }) => gesture === name)?.run?.();
}

export function runCommandForKey(event: KeyboardEvent): void {
  // Autofill sends key events that have no key.
  if (event.defaultPrevented || !event.key || ownsKey(event)) return;
  const command = findCommand(({ keys }) => keys?.some((key) => matchesKey(key, event)));
  if (!command) return;
  event.preventDefault();
  if (command.hold && event.repeat) return;
  command.run?.();
  if (command.hold) repeatWhileHeld(event.code, command.hold);
}
