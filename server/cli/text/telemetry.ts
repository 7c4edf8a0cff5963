import type { FrequencyState } from '../../../shared/api/frequency.ts';
import { messageWithFix } from '../../../shared/base/errors.ts';
import type { Device } from '../../../shared/model/device.ts';
import type { Missing, Reading } from '../../../shared/model/reading.ts';
import { quantities, sensorGroups, type Quantity, type SensorKind } from '../../../shared/telemetry/quantities.ts';
import type { CardTelemetry, Identity, Sensor } from '../../../shared/telemetry/state.ts';
import {
  describeHold,
  formatClocks,
  formatQuantity,
  formatRange,
  identityLabels,
  locationName,
} from '../../../shared/telemetry/text.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { paragraphs, widthOf } from '../terminal/text.ts';
import { titleAmong } from './devices.ts';

const INDENT = '  ';
const LABEL_WIDTH = 26;
const MAX_WIDTH = 100;

/** Shows each missing reading as its reason and a number, and each number's explanation once. */
class Footnotes {
  readonly #notes: string[] = [];

  show<Value>(reading: Reading<Value>, format: (value: Value) => string = String): string {
    return reading.missing ? `${reading.missing.reason} ${this.mark(reading.missing)}` : format(reading.value);
  }

  text(): string {
    return this.#notes.map((note, at) => `[${at + 1}]  ${note}`).join('\n');
  }

  mark(missing: Missing): string {
    const note = messageWithFix(missing);
    if (!this.#notes.includes(note)) this.#notes.push(note);
    return `[${this.#notes.indexOf(note) + 1}]`;
  }
}

/** A label and its facts, which go on to further lines when they are many. */
function entry(label: string, facts: string[]): string[] {
  const lead = `${INDENT}${label.padEnd(LABEL_WIDTH)}  `;
  const room = Math.min(MAX_WIDTH, widthOf(process.stdout)) - lead.length;
  const lines: string[] = [];
  for (const [at, fact] of facts.entries()) {
    const text = at < facts.length - 1 ? `${fact};` : fact;
    if (at > 0 && `${lines.at(-1)} ${text}`.length <= room) lines.push(`${lines.pop()} ${text}`);
    else lines.push(text);
  }
  return lines.map((line, at) => (at === 0 ? lead : ' '.repeat(lead.length)) + line);
}

function sensorLines({ kind, name, readings, notes, sources, limitation }: Sensor, footnotes: Footnotes): string[] {
  const numbers = (Object.entries(readings) as [Quantity, Reading<number>][]).map(([quantity, reading]) => {
    const source = sources?.[quantity]
      ? ` (${sources[quantity]}${limitation ? ` ${footnotes.mark(limitation)}` : ''})`
      : '';
    return `${quantities[quantity].label} ${footnotes.show(reading, (value) => formatQuantity(quantity, value) + source)}`;
  });
  const texts = Object.entries(notes).map(([label, reading]) => `${label} ${footnotes.show(reading)}`);
  const group = sensorGroups[kind];
  return entry(name === group ? name : `${group}: ${name}`, [...numbers, ...texts]);
}

function processLines({ processes }: CardTelemetry, footnotes: Footnotes): string[] {
  if (!processes.value?.length) return [INDENT + footnotes.show(processes, () => 'None.')];
  const rows = processes.value.map(({ pid, command, memoryBytes, sharedBytes, engines, own }) => [
    pid,
    footnotes.show(command) + (own ? ' (zescope)' : ''),
    footnotes.show(memoryBytes, formatBytes),
    footnotes.show(sharedBytes, formatBytes),
    engines.join(', '),
  ]);
  const headings = [numeric('PID'), prose('Command'), numeric('Memory'), numeric('Shared'), prose('Engines')];
  const table = formatTable(headings, rows, widthOf(process.stdout) - INDENT.length);
  return table.split('\n').map((line) => INDENT + line);
}

function cardLines(card: CardTelemetry, footnotes: Footnotes): string[] {
  const sensorsAt = (location: number | null): string[] =>
    card.sensors.filter(({ tile }) => tile === location).flatMap((sensor) => sensorLines(sensor, footnotes));
  const identity = Object.entries(identityLabels) as [keyof Identity, string][];
  const absent = Object.entries(card.absent) as [SensorKind, Missing][];
  return [
    ...entry('Readings', [`${card.provenance}, through ${card.interface}`]),
    ...(card.status.state === 'ok' ? [] : entry('Status', [`${card.status.state}. ${messageWithFix(card.status)}`])),
    ...entry('UUID', [card.uuid]),
    ...identity.flatMap(([field, label]) => entry(label, [footnotes.show(card.identity[field])])),
    'Card',
    ...sensorsAt(null),
    ...absent.flatMap(([kind, missing]) => entry(sensorGroups[kind], [footnotes.show({ missing })])),
    ...card.tiles.flatMap(({ tile, uuid }) => [
      locationName(tile),
      ...entry('UUID', [footnotes.show(uuid)]),
      ...sensorsAt(tile),
    ]),
    'Processes',
    ...processLines(card, footnotes),
  ];
}

export function describeTelemetry(cards: CardTelemetry[], devices: Device[]): string {
  const footnotes = new Footnotes();
  const blocks = cards.map((card) =>
    [titleAmong(devices, card.uuid, card.name), ...cardLines(card, footnotes)].join('\n'),
  );
  return paragraphs(...blocks, footnotes.text());
}

function frequencyLines({ domains, hold, unavailable }: FrequencyState, footnotes: Footnotes): string[] {
  const rows = domains.map((domain) => [
    locationName(domain.tile),
    domain.name,
    footnotes.show(domain.range, formatRange),
    footnotes.show(domain.hardware, formatRange),
    footnotes.show(domain.availableMHz, formatClocks),
  ]);
  const lines = [formatTable(['Location', 'Domain', 'Range', 'Hardware', prose('Clocks')], rows)].filter(Boolean);
  if (hold) lines.push(describeHold(hold));
  if (unavailable) lines.push(messageWithFix(unavailable));
  return lines;
}

export function describeFrequencies(states: FrequencyState[], devices: Device[]): string {
  const footnotes = new Footnotes();
  const blocks = states.map((state) =>
    [titleAmong(devices, state.device, state.name), ...frequencyLines(state, footnotes)].join('\n'),
  );
  return paragraphs(...blocks, footnotes.text());
}
