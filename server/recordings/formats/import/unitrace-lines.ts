// The lines that unitrace and onetrace print as things happen: --device-timeline and --call-logging.
import { detached } from '../text/text-file.ts';
import { kindOfCommand } from './columns.ts';
import { LaunchParts } from './launch-parts.ts';
import type { ImportTarget } from './target.ts';
import { roleOfCall } from '../../../../shared/trace/roles.ts';

const COMMAND_START = /(?:Thread (\d+) Device (\w+) :|Device Timeline \(queue: ([^)]{1,80})\):) /;
const COMMAND_END = / \[ns\](?: =)? (\d+) \((?:append|queued)\) (\d+) \(submit\) (\d+) \(start\) (\d+) \(end\)/;
const RETURN = /<<<< \[(\d+)\] (?:<PID:(\d+)> )?(?:<TID:(\d+)> )?(\w+)(?:\(\w+\)|<[\w.,]+>)? \[(\d+) ns\]/;

export const hasEventLines = (head: string): boolean => COMMAND_END.test(head) || RETURN.test(head);

export class EventLines {
  hasCommands = false;
  readonly #target: ImportTarget;
  readonly #parts: LaunchParts;
  #originNs?: bigint;

  constructor(target: ImportTarget) {
    this.#target = target;
    this.#parts = new LaunchParts(target);
  }

  /** Returns whether the line was one of these. */
  read(text: string, line: number): boolean {
    if (text.includes('>>>> [')) return true;
    if (text.includes('<<<< [')) return this.#readReturn(text) || this.#leaveOut(line);
    const start = text.includes(' Device ') || text.includes('(queue: ') ? COMMAND_START.exec(text) : null;
    return start !== null && (this.#readCommand(text, start) || this.#leaveOut(line));
  }

  finish(): void {
    this.#parts.finish();
  }

  #readCommand(text: string, start: RegExpExecArray): boolean {
    const end = COMMAND_END.exec(text);
    if (!end) return false;
    const [prefix, thread, device = '0', queue] = start;
    const [appendNs, submitNs, startNs, endNs] = end.slice(1).map((digits) => this.#sinceOrigin(digits));
    // unitrace may quote a name, a spreadsheet doubles the quotes, and onetrace adds the launch's number.
    const written = text.slice(start.index + prefix.length, end.index).replace(/^"+|"+$/g, '');
    const name = detached(queue ? written.replace(/<[\d.]+>$/, '') : written);
    this.hasCommands = true;
    // Each tile of an implicitly scaled launch has a line, with the same times for its append and its submission.
    this.#parts.add(`${prefix} ${appendNs} ${submitNs} ${end[1] === '0' ? startNs : ''}`, {
      device: detached(`Device ${device}`),
      tile: null,
      provenance: 'imported',
      kind: kindOfCommand(name),
      lane: detached(queue ? `Queue ${queue}` : `Thread ${thread}`),
      name,
      startNs,
      endNs,
      details: {
        'submit to start (ns)': startNs - submitNs,
        ...(end[1] !== '0' && { 'append to submit (ns)': submitNs - appendNs }),
      },
    });
    return true;
  }

  #readReturn(text: string): boolean {
    const [, end, process, thread, name, ns] = RETURN.exec(text) ?? [];
    if (!end) return false;
    const endNs = this.#sinceOrigin(end);
    this.#target.span({
      device: process ? detached(`Process ${process}`) : 'Host',
      tile: null,
      provenance: 'imported',
      kind: 'host',
      role: roleOfCall(name) ?? 'call',
      lane: thread && detached(`Thread ${thread}`),
      name: detached(name),
      startNs: endNs - Number(ns),
      endNs,
    });
    return true;
  }

  #leaveOut(line: number): true {
    this.#target.warnings.add('event', `Line ${line} was left out: it is cut off, or mixed with other output.`);
    return true;
  }

  /** The host's clock passes 2^53 ns after 104 days. */
  #sinceOrigin(digits: string): number {
    return Number(BigInt(digits) - (this.#originNs ??= BigInt(digits)));
  }
}
