import { columnKey } from '../text/cells.ts';
import { hasHeader, readDelimited, type Row } from '../text/delimited.ts';
import { forEachObject } from '../text/json-objects.ts';
import { isObject, numberIn, textIn } from '../text/json-values.ts';
import { isBlank } from '../text/numbers.ts';
import { numberedPlace } from './columns.ts';
import type { Format } from './format.ts';
import { readSensorLog, type LogLayout } from './sensor-log.ts';

const NOT_A_SERIES =
  /^(|timestamp|deviceid|tileid|index|name|uuid|serial|\w+version|pci\.\w+|ecc\.mode\.\w+)$|throttle/;
const NOT_THROTTLED = /^(not\s*throttled|none|not active|0|0x0+)$/i;

const isHeader = (keys: string[]): boolean =>
  keys.includes('timestamp') && (keys.includes('deviceid') || keys.includes('index'));

function layoutOf(names: string[]): LogLayout {
  const keys = names.map(columnKey);
  const [deviceAt, tileAt] = [keys.indexOf(keys.includes('deviceid') ? 'deviceid' : 'index'), keys.indexOf('tileid')];
  const throttleAt = keys.findIndex((key) => key.includes('throttle'));
  return {
    group: 'xpu-smi',
    names,
    timeAt: keys.indexOf('timestamp'),
    valuesAt: keys.flatMap((key, index) => (NOT_A_SERIES.test(key) ? [] : [index])),
    placeOf: ({ number }) =>
      Number.isNaN(number(deviceAt)) ? undefined : numberedPlace(number(deviceAt), number(tileAt)),
    throttleOf: ({ cell }) => {
      const reason = cell(throttleAt);
      return isBlank(reason) || NOT_THROTTLED.test(reason) ? '' : reason;
    },
  };
}

export const xpuSmi: Format = {
  id: 'xpu-smi',
  title: 'xpu-smi dump',
  expects: 'a header with Timestamp and DeviceId',
  detect: (head) => hasHeader(head, isHeader),
  read: (file, target) =>
    readSensorLog(target, (begin) =>
      readDelimited(file, target.warnings, { isHeader, onHeader: ({ names }) => begin(layoutOf(names)) }),
    ),
};

export const xpuSmiJson: Format = {
  id: 'xpu-smi-json',
  title: 'xpu-smi dump -j',
  expects: 'JSON objects with timestamp, device and metrics',
  detect: (head) => [/"timestamp"\s*:\s*"/, /"device"\s*:\s*"?\d/, /"metrics"\s*:\s*\{/].every((key) => key.test(head)),
  read: (file, target) =>
    readSensorLog(target, (begin) => {
      let dump: { id: string; onRow: (row: Row) => void } | undefined;
      let line = 0;
      return forEachObject(file, target.warnings, ({ timestamp, device, metrics }) => {
        const row = { Timestamp: timestamp, DeviceId: device, ...(isObject(metrics) && metrics) };
        const names = Object.keys(row);
        if (dump?.id !== names.join()) dump = { id: names.join(), onRow: begin(layoutOf(names)) };
        const cells = Object.values(row).map(textIn);
        const cell = (column: number): string => cells[column] ?? '';
        dump.onRow({ cell, line: ++line, mark: '.', number: (column) => numberIn(cell(column)) });
      });
    }),
};
