import { ZescopeError } from '../../shared/errors.ts';
import type { ToolResult, Workspace } from '../kernels/workspace.ts';
import { findProgram } from '../programs.ts';

const TOOLS = {
  ocloc: {
    role: 'Intel’s offline compiler',
    variable: 'ZESCOPE_OCLOC',
    source: 'It comes with Intel’s compute runtime (intel-ocloc, or on Debian 12 intel-opencl-icd)',
  },
  iga64: { role: 'Intel’s disassembler', variable: 'ZESCOPE_IGA', source: 'On Debian it is in libigc-tools' },
};

export function runTool(workspace: Workspace, tool: keyof typeof TOOLS, args: string[]): Promise<ToolResult> {
  const { role, variable, source } = TOOLS[tool];
  const { env } = workspace.app.config;
  const file = findProgram(env[variable] || tool, env);
  if (!file) {
    throw new ZescopeError('environment', `Assembly needs ${tool}, ${role}, and it was not found.`, {
      fix: `${source}. ${variable} can name it.`,
    });
  }
  return workspace.run([file, ...args]);
}
