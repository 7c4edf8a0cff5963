import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Launch } from '../../../shared/kernels/launch.ts';
import { DEFAULT_WIDTH } from '../../../shared/api/mix.ts';
import type { Fix } from '../../../shared/verdict/evidence.ts';
import { prototypesFor } from '../mix/prototypes.ts';
import type { PreparedLaunch } from '../run/prepare.ts';
import type { Workspace } from '../process/workspace.ts';
import { onlyFor } from '../source/compile.ts';
import { readOptions } from '../source/options.ts';
import { outline } from '../source/outline.ts';
import { settingsFor } from '../source/translate.ts';
import { KernelCode } from './code/kernel-code.ts';
import { Unsuitable, readSyntax, type Node } from './code/syntax.ts';
import type { Subject } from './variants/variant.ts';

/** What stands in for Intel's intrinsics on an NVIDIA GPU is PTX, which clang does not know. */
const PTX_HELPER = /(?<=^__attribute__\(\(always_inline\)\) \w+ intel_\w+\(.*\) \{)[^]*?(?=^\}$)/gm;

function withFix(launch: Launch, { files, defines, ...others }: Fix['launch']): Launch {
  return { ...launch, ...others, files: { ...launch.files, ...files }, defines: { ...launch.defines, ...defines } };
}

/** What a variant shares with the original, whose buffers it runs on. */
const inputsOf = ({ buffers, setup, main }: PreparedLaunch): unknown => [
  buffers.map(({ name, count }) => [name, count]),
  setup,
  main.args.filter((argument) => !('localBytes' in argument)),
];

export function subjectOf(
  known: Omit<Subject, 'code' | 'prepare' | 'width'>,
  session: { workspace: Workspace; prepare(launch: Launch): Promise<PreparedLaunch> },
): Subject {
  const { launch, prepared, hardware, facts, mix } = known;
  const source = onlyFor(outline(prepared.plain), [prepared.main.kernel]);
  let syntax: Promise<Node[]> | undefined;
  const read = (): Promise<Node[]> => {
    const text = source.text.replace(PTX_HELPER, (body) => body.replace(/./g, ' '));
    const target = { ...hardware, ...prepared.language, prelude: prototypesFor };
    const { start, clangOptions } = settingsFor(source, readOptions(launch), target);
    const settings = { prelude: start, options: clangOptions };
    return readSyntax(session.workspace, { ...source, text }, prepared.main.kernel, settings);
  };
  return {
    ...known,
    width: facts.simdWidth ?? mix?.width ?? DEFAULT_WIDTH,
    code: async (step = prepared.main) =>
      new KernelCode(source, await (syntax ??= read()), step, prepared.buffers, path.normalize(launch.source)),
    async prepare(change) {
      const changed = await session.prepare({ ...withFix(launch, change), regions: [] });
      if (isDeepStrictEqual(inputsOf(changed), inputsOf(prepared))) return changed;
      throw new Unsuitable('the launch’s arguments would change too');
    },
  };
}
