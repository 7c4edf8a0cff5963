// The temporary folder in which the layer (native/capture/) leaves what it saw:
//   loaded                    the layer was started
//   ID.kernel                 a kernel's count of launches in 8 bytes, then its name
//   ID-LAUNCH.json            a finished launch
//   ID-LAUNCH.BUFFER.before   a buffer's bytes, and .after if the launch changed them
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { decodeSource } from '../../../shared/base/text.ts';
import { kernelLimits } from '../../../shared/base/limits.ts';
import { builtPath } from '../../system/paths.ts';

const COUNTER_BYTES = 8;

export interface Selection {
  /** Empty for all. */
  kernels: string[];
  /** Counted from 1, for each kernel. */
  launches: number[];
}

export interface SeenKernel {
  id: string;
  name: string;
  launches: number;
}

/** The layer's strings hold a byte in each character. */
const bytes = z.string().transform((text) => Buffer.from(text, 'latin1'));
const text = bytes.transform((content) => content.toString());
const sourceText = bytes.transform(decodeSource);
const sizes = z.array(z.number());

const unit = z.object({
  source: sourceText,
  options: text,
  folder: text,
  headers: z.array(z.tuple([text, sourceText])),
});
export type Unit = z.output<typeof unit>;

const spooledLaunch = z.object({
  device: text,
  extensions: text,
  units: z.array(unit),
  linkOptions: text,
  offset: sizes.nullable(),
  global: sizes,
  local: sizes.nullable(),
  /** Null for one that the layer never saw set. `value` is empty for __local memory or a null pointer. */
  arguments: z.array(
    z.object({ size: z.number(), value: bytes, buffer: z.number().nullable(), sampler: sizes }).nullable(),
  ),
  /** `whole` tells apart the buffers that these are parts of. Only an image has a `region` and a `format` other than 0. */
  buffers: z.array(z.object({ whole: z.string(), offset: z.number(), size: z.number(), region: sizes, format: sizes })),
  /** Why there are no buffers: binary, svm, size or a sentence. */
  problem: text,
});
type Described = z.output<typeof spooledLaunch>;

export type SpooledBuffer = Described['buffers'][number] & { before: string; after?: string };
export type SpooledLaunch = Omit<Described, 'buffers'> & { buffers: SpooledBuffer[] };

export function layerPath(): string {
  return builtPath('libzescope_capture.so', 'The OpenCL layer that captures launches');
}

export class Spool {
  constructor(readonly folder: string) {}

  /** For a program whose launches are to be left here. */
  environment(env: NodeJS.ProcessEnv, { kernels, launches }: Selection): NodeJS.ProcessEnv {
    return {
      ...env,
      OPENCL_LAYERS: [env.OPENCL_LAYERS, layerPath()].filter(Boolean).join(':'),
      ZESCOPE_CAPTURE_SPOOL: this.folder,
      ZESCOPE_CAPTURE_KERNELS: kernels.join(),
      ZESCOPE_CAPTURE_LAUNCHES: launches.join(),
      ZESCOPE_CAPTURE_MAX_BYTES: String(kernelLimits.requestBytes),
    };
  }

  wasLoaded(): boolean {
    return existsSync(path.join(this.folder, 'loaded'));
  }

  kernels(): SeenKernel[] {
    return readdirSync(this.folder)
      .filter((file) => file.endsWith('.kernel'))
      .flatMap((file) => {
        const content = readFileSync(path.join(this.folder, file));
        const launches = content.length > COUNTER_BYTES ? Number(content.readBigUInt64LE()) : 0;
        return launches ? { id: path.parse(file).name, name: content.toString('utf8', COUNTER_BYTES), launches } : [];
      })
      .sort((a, b) => a.name.localeCompare(b.name, 'en'));
  }

  /** Undefined if the launch did not finish. */
  launch({ id }: SeenKernel, number: number): SpooledLaunch | undefined {
    const stem = path.join(this.folder, `${id}-${number}`);
    if (!existsSync(`${stem}.json`)) return undefined;
    const described = spooledLaunch.parse(JSON.parse(readFileSync(`${stem}.json`, 'latin1')));
    const buffers = described.buffers.map((buffer, at) => {
      const after = `${stem}.${at}.after`;
      return { ...buffer, before: `${stem}.${at}.before`, after: existsSync(after) ? after : undefined };
    });
    return { ...described, buffers };
  }
}
