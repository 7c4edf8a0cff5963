import { describeAlert } from '../../../shared/alerts/alert.ts';
import { formatCondition, parseCondition } from '../../../shared/alerts/condition-text.ts';
import type { Rule } from '../../../shared/alerts/rule.ts';
import * as endpoints from '../../../shared/api/alerts.ts';
import { CliCommand } from '../command.ts';
import { tileOption } from '../options/common.ts';
import { duration, option, secondsOf } from '../options/values.ts';
import type { Outcome, Session } from '../session.ts';
import { formatTable, prose } from '../terminal/table.ts';
import { formatMoment } from '../terminal/text.ts';

interface AddOptions {
  name?: string;
  tile?: number;
  saveBefore?: number;
  saveAfter?: number;
}

function ruleTable(rules: Rule[]): string {
  const rows = rules.map(({ id, name, condition, device, tile, save, enabled }) => {
    const stated = formatCondition(condition);
    return [
      id,
      (device ?? 'all') + (tile === undefined ? '' : ` tile ${tile}`),
      (name.toLowerCase() === stated.toLowerCase() ? name : `${name}: ${stated}`) + (enabled ? '' : ' (off)'),
      save ? `${save.beforeSeconds} s before, ${save.afterSeconds} s after` : '',
    ];
  });
  return formatTable(['Id', 'Devices', prose('Rule'), prose('Saves')], rows) || 'No rules.';
}

async function listAlerts({ api }: Session): Promise<Outcome> {
  const json = await api.call(endpoints.listAlerts, {});
  const rows = json.alerts.map((alert) => [formatMoment(alert.startedAt), alert.rule.name, describeAlert(alert)]);
  return { json, text: () => formatTable(['Started', prose('Rule'), prose('Alert')], rows) || 'No alerts.' };
}

async function listRules({ api }: Session): Promise<Outcome> {
  const json = await api.call(endpoints.listRules, {});
  return { json, text: () => ruleTable(json.rules) };
}

async function addRule({ api, options }: Session<AddOptions>, condition: string): Promise<Outcome> {
  const { name, device, tile, saveBefore, saveAfter } = options;
  const around = { beforeSeconds: secondsOf(saveBefore) ?? 0, afterSeconds: secondsOf(saveAfter) ?? 0 };
  const save = saveBefore || saveAfter ? around : undefined;
  const rule = await api.call(endpoints.addRule, { name, device, tile, save, condition: parseCondition(condition) });
  return { json: rule, text: () => ruleTable([rule]) };
}

async function removeRule({ api }: Session, id: string): Promise<Outcome> {
  const rule = await api.call(endpoints.removeRule, { id });
  return { json: rule, text: () => `Removed "${rule.name}".` };
}

async function webhook({ api, options }: Session<{ test?: boolean }>, url?: string): Promise<Outcome> {
  const json = await (url
    ? api.call(endpoints.setWebhook, { url: url === 'none' ? null : url })
    : api.call(endpoints.getWebhook, {}));
  if (options.test) await api.call(endpoints.testWebhook, {});
  return { json, text: () => (json.url ?? 'No webhook is set.') + (options.test ? '\nIt took a test message.' : '') };
}

export const alertsCommand = (): CliCommand =>
  new CliCommand(
    'alerts',
    'list alerts, and set the rules and the webhook',
    'It works through the data folder’s server or --server. With neither, a change is stored for the next server.',
  )
    .onDataFolder()
    .addSubcommands(
      new CliCommand('list', 'list the latest alerts').examples('zescope alerts list').runs(listAlerts),
      new CliCommand('rules', 'list the rules').examples('zescope alerts rules').runs(listRules),
      new CliCommand('add', 'add a rule', 'It is for every device unless --device is given.')
        .argument('<condition>', '"SERIES > N for 5s hysteresis H", "SERIES changes by N", throttling or "device lost"')
        .addOptions(
          option('--name <name>', 'what its alerts are called'),
          tileOption('only this tile'),
          option('--save-before <duration>', 'save this much before each alert as a recording', duration),
          option('--save-after <duration>', 'save this much after each alert', duration),
        )
        .examples('zescope alerts add "GPU temperature > 90 for 5s" --save-before 10s')
        .runs(addRule),
      new CliCommand('remove', 'remove a rule')
        .argument('<id>', 'from `zescope alerts rules`')
        .examples('zescope alerts remove device-lost')
        .runs(removeRule),
      new CliCommand('webhook', 'show or set where alerts are posted')
        .argument('[url]', 'the new address, or "none" to stop posting')
        .option('--test', 'post a test message')
        .examples('zescope alerts webhook', 'zescope alerts webhook https://chat.example/hook --test')
        .runs(webhook),
    );
