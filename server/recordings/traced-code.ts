import { ZescopeError } from '../../shared/base/errors.ts';
import { listed, quoted } from '../../shared/base/words.ts';
import { kernelLabels, type KernelCode } from '../../shared/recordings/traced-code.ts';
import { shortKernelName } from '../../shared/trace/kernel-name.ts';
import { damaged } from '../system/damaged-file.ts';
import type { RecordingFile } from './file/recording-file.ts';

/** `position` is among the recording's `tracedKernels()`. */
export function codeAt(recording: RecordingFile, position: number): KernelCode {
  const kernel = recording.tracedKernels().at(position);
  if (!kernel) throw new ZescopeError('not-found', 'The recording has no code of such a kernel.');
  const bytes = recording.binary(kernel.binary);
  if (!bytes) throw damaged('it lacks the binary of a kernel');
  const stalls = recording.stalls().find(({ device }) => device === kernel.device);
  return { ...kernel, module: bytes, stalls };
}

/** By its whole name or symbol, or else by a part that only it has. */
export function findCode(recording: RecordingFile, wanted = ''): KernelCode {
  const kernels = recording.tracedKernels();
  if (kernels.length === 0) {
    throw new ZescopeError('input', 'The recording holds no kernel’s binary.', {
      fix: 'Record the program with `zescope record --trace`.',
    });
  }
  const all = kernelLabels(kernels).map((label, position) => ({ label, position, symbol: kernels[position].symbol }));
  const exact = all.find(({ label, symbol }) => [label, shortKernelName(label), symbol].includes(wanted));
  const matches = exact ? [exact] : all.filter(({ label }) => label.includes(wanted));
  if (matches.length === 1) return codeAt(recording, matches[0].position);
  const choice = listed(
    (matches.length > 0 ? matches : all).map(({ label }) => quoted(label)),
    'or',
  );
  const problem =
    matches.length > 0 ? `${matches.length} kernels match` : `No kernel has ${quoted(wanted)} in its name`;
  throw new ZescopeError('input', `${problem}.`, { fix: `Give --kernel a part of one name: ${choice}.` });
}
