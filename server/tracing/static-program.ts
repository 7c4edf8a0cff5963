import { closeSync, openSync, readSync } from 'node:fs';
import { findProgram } from '../system/programs.ts';

const ELF64 = Buffer.from('\x7fELF\x02\x01', 'latin1');
const Elf = { segmentsAt: 0x20, segmentBytes: 0x36, segments: 0x38 };
const PT_INTERP = 3;

/** Whether it is a program that names no dynamic loader. One that cannot be read is taken to name one. */
function isStatic(file: string): boolean {
  const head = Buffer.alloc(4096);
  let descriptor: number | undefined;
  try {
    readSync((descriptor = openSync(file, 'r')), head);
    if (!head.subarray(0, ELF64.length).equals(ELF64)) return false;
    const [first, bytes] = [head.readUInt32LE(Elf.segmentsAt), head.readUInt16LE(Elf.segmentBytes)];
    const segments = { length: head.readUInt16LE(Elf.segments) };
    return !Array.from(segments, (_, at) => head.readUInt32LE(first + at * bytes)).includes(PT_INTERP);
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/**
 * A static launcher, as `uv` may be, never loads the library that keeps the pause signal from ending it. So `nice`, which
 * does and changes nothing else, starts it with that signal ignored.
 */
export function outlivingPause(command: string[], env: NodeJS.ProcessEnv): string[] {
  const [file, nice] = [findProgram(command[0], env), findProgram('nice', env)];
  return file && nice && isStatic(file) ? [nice, '-n', '0', '--', ...command] : command;
}
