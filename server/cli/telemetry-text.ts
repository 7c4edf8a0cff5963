import type { FrequencyState } from '../../shared/api/frequency.ts';
import type { Missing, Reading } from '../../shared/model/reading.ts';
import { quantities, sensorGroups, type Quantity, type SensorKind } from '../../shared/telemetry/quantities.ts';
import type { CardTelemetry, Identity, Sensor } from '../../shared/telemetry/state.ts';
import {
  describeHold,
  formatClocks,
  formatQuantity,
  formatRange,
  identityLabels,
  placeName,
} from '../../shared/telemetry/text.ts';
import { formatBytes } from '../../shared/units.ts';
import { formatTable, printable } from './text.ts';

const WIDTH = 100;

/** Shows each missing reading as its reason and a number, and each number's explanation once. */
class Footnotes {
  readonly #notes: string[] = [];

  show<Value>(reading: Reading<Value>, format: (value: Value) => string = String): string {
    return reading.missing ? this.#refer(reading.missing) : format(reading.value);
  }

  lines(): string[] {
    return this.#notes.length > 0 ? ['', ...this.#notes.map((note, place) => `[${place + 1}] ${note}`)] : [];
  }

  #refer({ reason, message, fix }: Missing): string {
    const note = fix ? `${message} ${fix}` : message;
    if (!this.#notes.includes(note)) this.#notes.push(note);
    return `${reason} [${this.#notes.indexOf(note) + 1}]`;
  }
}

/** A label and its facts, which go on to further lines when they are many. */
function entry(label: string, facts: string[], labelWidth = 28): string[] {
  const lines = [''];
  for (const [place, fact] of facts.entries()) {
    const text = place < facts.length - 1 ? `${fact}; ` : fact;
    const full = lines[lines.length - 1] && labelWidth + 3 + lines[lines.length - 1].length + text.length > WIDTH;
    if (full) lines.push(text);
    else lines[lines.length - 1] += text;
  }
  return lines.map((line, place) => `  ${(place === 0 ? label : '').padEnd(labelWidth)} ${line}`.trimEnd());
}

function sensorLines({ kind, name, readings, notes }: Sensor, footnotes: Footnotes): string[] {
  const numbers = (Object.entries(readings) as [Quantity, Reading<number>][]).map(
    ([quantity, reading]) =>
      `${quantities[quantity].label} ${footnotes.show(reading, (value) => formatQuantity(quantity, value))}`,
  );
  const texts = Object.entries(notes).map(([label, reading]) => `${label} ${footnotes.show(reading)}`);
  const group = sensorGroups[kind];
  return entry(name === group ? name : `${group}: ${name}`, [...numbers, ...texts]);
}

function processLines({ processes }: CardTelemetry, footnotes: Footnotes): string[] {
  if (!processes.value?.length) return [`  ${footnotes.show(processes, () => 'None.')}`];
  const rows = processes.value.map(({ pid, command, memoryBytes, sharedBytes, engines, own }) => [
    pid,
    footnotes.show(command) + (own ? ' (zescope)' : ''),
    footnotes.show(memoryBytes, formatBytes),
    footnotes.show(sharedBytes, formatBytes),
    engines.join(', '),
  ]);
  const table = formatTable(['PID', 'Command', 'Memory', 'Shared', 'Engines'], rows, [0, 2, 3]);
  return table.split('\n').map((line) => `  ${line}`);
}

function cardLines(card: CardTelemetry, footnotes: Footnotes): string[] {
  const sensorsAt = (place: number | null): string[] =>
    card.sensors.filter(({ tile }) => tile === place).flatMap((sensor) => sensorLines(sensor, footnotes));
  const identity = Object.entries(identityLabels) as [keyof Identity, string][];
  const absent = Object.entries(card.absent) as [SensorKind, Missing][];
  return [
    `${card.name}: ${card.provenance}, through ${card.interface}`,
    ...(card.status.state === 'ok' ? [] : entry('Status', [`${card.status.state}. ${card.status.message}`])),
    ...entry('UUID', [card.uuid]),
    ...identity.flatMap(([field, label]) => entry(label, [footnotes.show(card.identity[field])])),
    'Card',
    ...sensorsAt(null),
    ...absent.flatMap(([kind, missing]) => entry(sensorGroups[kind], [footnotes.show({ missing })])),
    ...card.tiles.flatMap(({ tile, uuid }) => [
      placeName(tile),
      ...entry('UUID', [footnotes.show(uuid)]),
      ...sensorsAt(tile),
    ]),
    'Processes',
    ...processLines(card, footnotes),
  ];
}

export function describeTelemetry(cards: CardTelemetry[]): string {
  const footnotes = new Footnotes();
  const blocks = cards.map((card) => cardLines(card, footnotes).join('\n'));
  return printable([blocks.join('\n\n'), ...footnotes.lines()].join('\n'));
}

function frequencyLines({ name, domains, hold, unavailable }: FrequencyState, footnotes: Footnotes): string[] {
  const rows = domains.map((domain) => [
    placeName(domain.tile),
    domain.name,
    footnotes.show(domain.range, formatRange),
    footnotes.show(domain.hardware, formatRange),
    footnotes.show(domain.availableMHz, formatClocks),
  ]);
  const lines =
    rows.length > 0 ? [name, formatTable(['Place', 'Domain', 'Range', 'Hardware', 'Clocks'], rows)] : [name];
  if (hold) lines.push(describeHold(hold));
  if (unavailable) lines.push([unavailable.message, unavailable.fix].filter(Boolean).join(' '));
  return lines;
}

export function describeFrequencies(states: FrequencyState[]): string {
  const footnotes = new Footnotes();
  const blocks = states.map((state) => frequencyLines(state, footnotes).join('\n'));
  return printable([blocks.join('\n\n'), ...footnotes.lines()].join('\n'));
}
