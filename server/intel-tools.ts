import { ZescopeError } from '../shared/errors.ts';
import { findProgram } from './programs.ts';

const TOOLS = {
  ocloc: {
    title: 'Intel’s offline compiler',
    variable: 'ZESCOPE_OCLOC',
    packages: 'intel-ocloc, or on Debian 12 intel-opencl-icd',
  },
  iga64: { title: 'Intel’s disassembler', variable: 'ZESCOPE_IGA64', packages: 'on Debian, libigc-tools' },
};
export type IntelTool = keyof typeof TOOLS;

export function findIntelTool(tool: IntelTool, env: NodeJS.ProcessEnv): string | undefined {
  return findProgram(env[TOOLS[tool].variable] || tool, env);
}

export function missingIntelTool(tool: IntelTool): { message: string; fix: string } {
  const { title, variable, packages } = TOOLS[tool];
  return {
    message: `This needs ${tool}, ${title}, and it was not found.`,
    fix: `Install it (${packages}), or name it in ${variable}.`,
  };
}

export function requireIntelTool(tool: IntelTool, env: NodeJS.ProcessEnv): string {
  const file = findIntelTool(tool, env);
  if (file) return file;
  const { message, fix } = missingIntelTool(tool);
  throw new ZescopeError('environment', message, { fix });
}
