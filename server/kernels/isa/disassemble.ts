import { ZescopeError } from '../../../shared/base/errors.ts';
import { entryFor } from '../../../shared/kernels/ip-version.ts';
import { requireIntelTool } from '../../system/intel-tools.ts';
import { runOcloc, type Gpu } from '../ocloc/ocloc.ts';
import type { Workspace } from '../process/workspace.ts';
import type { KernelBinary } from './zebin.ts';

type Design = Pick<Gpu, 'name' | 'ipVersion'>;

const LOG_EXCERPT = 1000;

/** iga64's name for each instruction set, by the first design that has it. */
const PLATFORMS = [
  { ipVersion: '30.0', name: 'xe3' },
  { ipVersion: '20.0', name: 'xe2' },
  { ipVersion: '12.70', name: '12p71' },
  { ipVersion: '12.60', name: '12p72' },
  { ipVersion: '12.55', name: '12p71' },
  { ipVersion: '12.50', name: '12p5' },
  { ipVersion: '12.0', name: '12p1' },
  { ipVersion: '11.0', name: '11' },
  { ipVersion: '9.0', name: '9' },
  { ipVersion: '8.0', name: '8' },
];

async function withIga(workspace: Workspace, code: Buffer, gpu: Design): Promise<string> {
  const iga = requireIntelTool('iga64', workspace.env);
  const platform = entryFor(PLATFORMS, gpu.ipVersion ?? '');
  if (!platform) throw new ZescopeError('environment', `ocloc does not say which generation ${gpu.name} belongs to.`);
  const file = await workspace.write('kernel.krn', code);
  const result = await workspace.run([iga, '-d', `-p=${platform.name}`, '--color=never', file]);
  if (result.code === 0) return result.stdout;
  const message = `iga64 cannot read code for ${gpu.name}: ${result.stderr.slice(0, LOG_EXCERPT)}`;
  throw new ZescopeError('environment', message, { fix: 'Use an iga64 that is as new as ocloc.' });
}

/** ocloc can read whatever it compiles for. One that is too old for that, or lacks its library, leaves it to iga64. */
export async function disassemble(
  workspace: Workspace,
  file: Buffer,
  kernels: KernelBinary[],
  gpu: Design,
): Promise<string[]> {
  await workspace.write('kernel.bin', file);
  const { code: status } = await runOcloc(workspace, ['disasm', '-file', 'kernel.bin', '-dump', '.']);
  const listings: string[] = [];
  for (const { facts, code } of kernels) {
    const assembly = status === 0 && (await workspace.read(`.text.${facts.name}.asm`).then(String, () => undefined));
    listings.push(assembly || (await withIga(workspace, code, gpu)));
  }
  return listings;
}
