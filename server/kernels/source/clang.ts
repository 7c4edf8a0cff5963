import { accessSync, constants, readdirSync } from 'node:fs';
import path from 'node:path';
import { ZescopeError } from '../../../shared/errors.ts';
import type { Service } from '../../app.ts';
import type { ToolResult, Workspace } from '../workspace.ts';

const CLANG_DEADLINE_MS = 60_000;

function clangsIn(folder: string): { file: string; version: number }[] {
  try {
    return readdirSync(folder).flatMap((name) => {
      const match = /^clang(?:-(\d+))?$/.exec(name);
      if (!match) return [];
      accessSync(path.join(folder, name), constants.X_OK);
      return { file: path.join(folder, name), version: Number(match[1] ?? 0) };
    });
  } catch {
    return [];
  }
}

/** ZESCOPE_CLANG, or else the newest on the PATH. */
export const clangPath: Service<string | undefined> = ({ config: { env } }) =>
  env.ZESCOPE_CLANG ||
  (env.PATH ?? '')
    .split(path.delimiter)
    .flatMap(clangsIn)
    .sort((a, b) => b.version - a.version)
    .at(0)?.file;

export const noClang = {
  message: 'clang is needed to read a kernel’s signature, and none is on the PATH.',
  fix: 'Install it (on Debian: apt install clang-15), or name one in ZESCOPE_CLANG.',
};

/** Runs the front end itself, whose options have changed less between versions than the driver's defaults. */
export function runClang(workspace: Workspace, args: string[]): Promise<ToolResult> {
  const clang = workspace.app.get(clangPath);
  if (!clang) throw new ZescopeError('environment', noClang.message, { fix: noClang.fix });
  const common = ['-cc1', '-triple', 'spir64', '-nostdsysteminc', '-ferror-limit', '500', '-fno-caret-diagnostics'];
  return workspace.run([clang, ...common, '-x', 'cl', ...args], { deadlineMs: CLANG_DEADLINE_MS });
}
