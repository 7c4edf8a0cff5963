// What to run. The API takes this, and a launch file holds it, leaving out the contents of files that lie beside it.
import * as z from 'zod';
import { kernelLimits } from '../base/limits.ts';
import { deviceSelector } from '../model/find-device.ts';

export const LAUNCH_VERSION = 1;

export const identifier = z.string().regex(/^[A-Za-z_]\w*$/, 'must be a name of letters, digits and underscores');
const relativePath = z
  .string()
  .min(1)
  .max(1024)
  .regex(/^[^/\0"\n][^\0"\n]*$/, 'must be a relative path');

export const defineValue = z.union([z.string().max(4096), z.number()]);
const defineName = z.string().regex(/^[A-Za-z_]\w*(\([\w\s,.]*\))?$/, 'must be a macro’s name');

export const sizes = z
  .union([
    z.string(),
    z.number(),
    z
      .array(z.union([z.string(), z.number()]))
      .min(1)
      .max(3),
  ])
  .describe('One to three expressions over the scalar arguments and defines: "n,roundup(n,TS)" or [1024, 1024].');
export type Sizes = z.infer<typeof sizes>;

const argumentValue = z.union(
  [z.string(), z.number(), z.boolean(), z.array(z.unknown()), z.record(z.string(), z.unknown())],
  {
    error: ({ input }) =>
      `is ${String(input)}, but takes a number, an expression, a buffer such as "1024:random", or JSON for a vector or struct`,
  },
);
export type ArgumentValue = z.infer<typeof argumentValue>;

const step = {
  kernel: z.string().optional().describe('May be left out if the source has one kernel.'),
  global: sizes,
  local: sizes.optional(),
  args: z
    .record(z.string(), argumentValue)
    .default({})
    .describe(
      'By parameter. A scalar is a number or an expression, and a vector or struct is JSON. A buffer is ' +
        '"COUNT[:FILL]", "@FILE" or "buffer(NAME)". A __local pointer is COUNT. An image is "SIZES[:FORMAT][:FILL]", and a sampler is words such as "linear,clamp".',
    ),
};

/** All that compiling needs. */
export const program = z.object({
  source: relativePath.describe('The name of the OpenCL C, SPIR-V or zebin file.'),
  binary: z
    .base64()
    .optional()
    .describe('The bytes of a source that is SPIR-V or a zebin. The CLI reads them from disk.'),
  files: z
    .record(relativePath, z.string().max(kernelLimits.sourceCharacters))
    .refine(
      (files) => Object.keys(files).length <= kernelLimits.sourceFiles,
      `is limited to ${kernelLimits.sourceFiles} files`,
    )
    .default({})
    .describe('The text of the source and its headers, by name. The CLI reads from disk those that are not here.'),
  defines: z.record(defineName, defineValue).default({}).describe('As -D NAME=VALUE.'),
  include: z.array(relativePath).default([]).describe('As -I FOLDER.'),
  options: z.string().max(4096).default('').describe('Build options, such as -cl-fast-relaxed-math.'),
});
export type Program = z.output<typeof program>;

const region = z
  .strictObject({ name: z.string().min(1).max(100), firstLine: z.int().min(1), lastLine: z.int().min(1) })
  .refine(({ firstLine, lastLine }) => firstLine <= lastLine, 'lastLine must not be before firstLine');
export type RegionLines = z.infer<typeof region>;

/** Over JSON, bytes are base64. */
export const fileBytes = z.union([z.custom<Uint8Array>((value) => value instanceof Uint8Array), z.base64()]);

export const launch = z.strictObject({
  $schema: z.string().optional(),
  version: z
    .literal(LAUNCH_VERSION, {
      error: ({ input }) =>
        typeof input === 'string'
          ? `must be the number ${LAUNCH_VERSION}, without quotes`
          : `must be the number ${LAUNCH_VERSION}; a later version needs a newer zescope`,
    })
    .default(LAUNCH_VERSION),
  title: z.string().max(200).optional(),
  description: z.string().max(2000).optional(),
  ...program.shape,
  ...step,
  seed: z.int().min(0).default(0).describe('For random fills.'),
  timing: z
    .string()
    .optional()
    .describe('Where the kernel times itself: "info", "t:start,end", "t:cycles" or "t0:start,t1:end".'),
  regions: z.array(region).max(kernelLimits.regions).default([]).describe('Lines of the source to time apart.'),
  setup: z
    .array(z.strictObject(step))
    .max(kernelLimits.setupLaunches)
    .default([])
    .describe('Launches that run once beforehand, untimed. Buffers and scalars are shared by name.'),
  expected: z
    .record(identifier, z.string())
    .default({})
    .describe('What buffers must hold after one launch, as "@FILE" or "COUNT:FILL".'),
  data: z
    .record(z.string(), fileBytes)
    .default({})
    .describe(
      'The .npy and .bin files that arguments name, in base64. The CLI reads from disk those that are not here.',
    ),
});
export type Launch = z.output<typeof launch>;
export type LaunchInput = z.input<typeof launch>;
export type LaunchStep = Launch['setup'][number];

/** How to measure a launch. */
export const measuring = z.object({
  /** An index, a UUID or `cpu`. By default, the first device that runs kernels. */
  device: deviceSelector.optional(),
  warmup: z.int().min(0).max(kernelLimits.repeats).optional(),
  /** By default, as many as fit in about half a second, from 5 to 50. */
  repeats: z.int().min(1).max(kernelLimits.repeats).optional(),
  /** For each launch. */
  timeoutSeconds: z.number().positive().max(kernelLimits.timeoutSeconds).default(30),
  /** Holds the GPU's clock at this many MHz meanwhile. */
  pinMHz: z.number().positive().optional(),
});
export type Measuring = z.output<typeof measuring>;

export function launchJsonSchema(): object {
  return z.toJSONSchema(launch.meta({ title: 'zescope launch file' }), {
    io: 'input',
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema !== fileBytes) return;
      delete jsonSchema.anyOf;
      Object.assign(jsonSchema, { type: 'string', contentEncoding: 'base64' });
    },
  });
}
