import { requireIntelTool, type IntelTool } from '../intel-tools.ts';
import type { ToolResult, Workspace } from '../kernels/workspace.ts';

export function runTool(workspace: Workspace, tool: IntelTool, args: string[]): Promise<ToolResult> {
  return workspace.run([requireIntelTool(tool, workspace.app.config.env), ...args]);
}
