import { ZescopeError } from '../../shared/base/errors.ts';
import { findProgram } from './programs.ts';
import { installAdvice } from './advice.js';

const TOOLS = {
  ocloc: { title: 'Intel’s offline compiler', variable: 'ZESCOPE_OCLOC' },
  iga64: { title: 'Intel’s disassembler', variable: 'ZESCOPE_IGA64' },
};
export type IntelTool = keyof typeof TOOLS;

export function findIntelTool(tool: IntelTool, env: NodeJS.ProcessEnv): string | undefined {
  return findProgram(env[TOOLS[tool].variable] || tool, env);
}

export function missingIntelTool(tool: IntelTool): { message: string; fix: string } {
  const { title, variable } = TOOLS[tool];
  return {
    message: `This needs ${tool}, ${title}, and it was not found.`,
    fix: `${installAdvice(tool)} Or name it in ${variable}.`,
  };
}

export function requireIntelTool(tool: IntelTool, env: NodeJS.ProcessEnv): string {
  const file = findIntelTool(tool, env);
  if (file) return file;
  const { message, fix } = missingIntelTool(tool);
  throw new ZescopeError('environment', message, { fix });
}
