import { readdirSync } from 'node:fs';
import { ZescopeError, attempt } from '../../../shared/base/errors.ts';
import { findProgram, programFolders } from '../../system/programs.ts';
import { installAdvice } from '../../system/advice.js';
import type { ToolResult, Workspace } from '../process/workspace.ts';

const CLANG_DEADLINE_MS = 60_000;
const CLANG_NAME = /^clang(?:-(\d+))?$/;

const versionOf = (name: string): number => Number(CLANG_NAME.exec(name)?.[1] ?? 0);

const found = new WeakMap<NodeJS.ProcessEnv, string | undefined>();

/** ZESCOPE_CLANG, or else the newest on the PATH. */
export function clangPath(env: NodeJS.ProcessEnv): string | undefined {
  const clang =
    env.ZESCOPE_CLANG ||
    found.get(env) ||
    programFolders(env)
      .flatMap((folder) => attempt(() => readdirSync(folder)) ?? [])
      .filter((name) => CLANG_NAME.test(name))
      .sort((a, b) => versionOf(b) - versionOf(a))
      .map((name) => findProgram(name, env))
      .find(Boolean);
  found.set(env, clang);
  return clang;
}

export const noClang = {
  message: 'clang is needed to read a kernel’s signature, and none is on the PATH.',
  get fix(): string {
    return `${installAdvice('clang')} Or name one in ZESCOPE_CLANG.`;
  },
};

/** Runs the front end itself, whose options have changed less between versions than the driver's defaults. */
export function runClang(workspace: Workspace, args: string[]): Promise<ToolResult> {
  const clang = clangPath(workspace.env);
  if (!clang) throw new ZescopeError('environment', noClang.message, { fix: noClang.fix });
  const common = ['-cc1', '-triple', 'spir64', '-nostdsysteminc', '-ferror-limit', '500', '-fno-caret-diagnostics'];
  return workspace.run([clang, ...common, '-x', 'cl', ...args], { deadlineMs: CLANG_DEADLINE_MS });
}
