// The modules that the tracer has saved, of the kernels that were launched.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { group as groupBy } from 'd3-array';
import type { TracedModule } from '../../shared/api/tracing.ts';
import { messageOf } from '../../shared/base/errors.ts';
import { kernelLimits, traceLimits } from '../../shared/base/limits.ts';
import { remember } from '../../shared/base/remember.ts';
import { formatValue, plural } from '../../shared/base/units.ts';
import type { TracedKernel } from '../../shared/recordings/traced-code.ts';
import type { Name } from './definitions.ts';

export type KeepModule = (module: TracedModule) => Promise<void>;

export class Binaries {
  readonly #kernels = new Map<string, TracedKernel>();

  noteLaunch({ text: name, details: { binary, symbol = name, address } }: Name, device: string): void {
    if (binary === undefined) return;
    const { addresses } = remember(this.#kernels, `${device} ${binary} ${symbol}`, (): TracedKernel => {
      return { name, symbol: String(symbol), binary: String(binary), device, addresses: [] };
    });
    if (typeof address === 'number' && !addresses.includes(address)) addresses.push(address);
  }

  /** One at a time, as they may be large. Gives warnings. */
  async handOver(folder: string, keep: KeepModule): Promise<string[]> {
    let [room, leftOut] = [traceLimits.binariesBytes, 0];
    try {
      for (const [binary, kernels] of groupBy(this.#kernels.values(), (kernel) => kernel.binary)) {
        const file = path.join(folder, `${binary}.binary`);
        const { size } = statSync(file);
        if (size > Math.min(room, kernelLimits.binaryBytes)) leftOut += kernels.length;
        else {
          room -= size;
          await keep({ binary, bytes: readFileSync(file), kernels });
        }
      }
    } catch (error) {
      return [`Not all kernels’ binaries were kept. ${messageOf(error)}`];
    }
    const [each, all] = [kernelLimits.binaryBytes, traceLimits.binariesBytes].map((bytes) =>
      formatValue(bytes, 'bytes'),
    );
    const limits = `a recording keeps modules of up to ${each}, and ${all} of them. --kernel leaves others out.`;
    return leftOut > 0 ? [`No binary was kept of ${plural(leftOut, 'kernel')}: ${limits}`] : [];
  }
}
