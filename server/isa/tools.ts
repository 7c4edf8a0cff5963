import { accessSync, constants } from 'node:fs';
import path from 'node:path';
import { ZescopeError } from '../../shared/errors.ts';
import type { ToolResult, Workspace } from '../kernels/workspace.ts';

const TOOLS = {
  ocloc: {
    role: 'Intel’s offline compiler',
    variable: 'ZESCOPE_OCLOC',
    source: 'It comes with Intel’s compute runtime (intel-ocloc, or on Debian 12 intel-opencl-icd)',
  },
  iga64: { role: 'Intel’s disassembler', variable: 'ZESCOPE_IGA', source: 'On Debian it is in libigc-tools' },
};

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function runTool(workspace: Workspace, tool: keyof typeof TOOLS, args: string[]): Promise<ToolResult> {
  const { role, variable, source } = TOOLS[tool];
  const { env } = workspace.app.config;
  const onPath = (env.PATH ?? '').split(path.delimiter).map((folder) => path.resolve(folder, tool));
  const file = env[variable] || onPath.find(isExecutable);
  if (!file) {
    throw new ZescopeError('environment', `Assembly needs ${tool}, ${role}, and it is not on the PATH.`, {
      fix: `${source}. ${variable} can name it.`,
    });
  }
  return workspace.run([file, ...args]);
}
