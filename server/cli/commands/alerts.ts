import type { Command } from 'commander';
import { describeAlert } from '../../../shared/alerts/alert.ts';
import { formatCondition, parseCondition } from '../../../shared/alerts/condition-text.ts';
import type { Rule } from '../../../shared/alerts/rule.ts';
import {
  addRule,
  getWebhook,
  listAlerts,
  listRules,
  removeRule,
  setWebhook,
  testWebhook,
} from '../../../shared/api/alerts.ts';
import { parseDuration } from '../../../shared/units.ts';
import { tileNumber } from '../option-values.ts';
import { defineAction } from '../session.ts';
import { examples, formatTable, printable } from '../text.ts';

function ruleTable(rules: Rule[]): string {
  const rows = rules.map(({ id, name, condition, device, tile, save, enabled }) => [
    id,
    enabled ? name : `${name} (off)`,
    formatCondition(condition),
    (device ?? 'all') + (tile === undefined ? '' : ` tile ${tile}`),
    save ? `${save.beforeSeconds} s before, ${save.afterSeconds} s after` : '',
  ]);
  return formatTable(['Id', 'Name', 'Condition', 'Devices', 'Saves'], rows);
}

interface AddOptions {
  name?: string;
  tile?: number;
  saveBefore?: string;
  saveAfter?: string;
}

function addRuleCommands(alerts: Command): void {
  defineAction(alerts.command('rules').description('list the rules'), async ({ api }) => {
    const json = await api.call(listRules, {});
    return { json, text: () => ruleTable(json.rules) };
  });

  const add = alerts
    .command('add <condition>')
    .description('add a rule, for every device unless --device is given')
    .option('--name <name>', 'what its alerts are called')
    .option('--tile <tile>', 'only this tile', tileNumber)
    .option('--save-before <duration>', 'save this much before each alert as a recording')
    .option('--save-after <duration>', 'and this much after');
  defineAction<AddOptions, [string]>(
    add,
    async ({ api, options: { name, device, tile, saveBefore, saveAfter } }, text) => {
      const seconds = (duration?: string): number => (duration ? parseDuration(duration) / 1e9 : 0);
      const save =
        saveBefore || saveAfter ? { beforeSeconds: seconds(saveBefore), afterSeconds: seconds(saveAfter) } : undefined;
      const rule = await api.call(addRule, { name, device, tile, save, condition: parseCondition(text) });
      return { json: rule, text: () => ruleTable([rule]) };
    },
  );

  defineAction<object, [string]>(alerts.command('remove <id>').description('remove a rule'), async ({ api }, id) => {
    const rule = await api.call(removeRule, { id });
    return { json: rule, text: () => printable(`Removed "${rule.name}".`) };
  });
}

export function addAlertCommands(program: Command): void {
  const alerts = program
    .command('alerts')
    .description('list a server’s alerts, and set its rules and webhook')
    .addHelpText(
      'after',
      examples(
        'zescope alerts add "GPU temperature > 90 for 5s hysteresis 3" --save-before 10s',
        'zescope alerts rules',
      ),
    );

  defineAction(alerts.command('list', { isDefault: true }).description('list the latest alerts'), async ({ api }) => {
    const json = await api.call(listAlerts, {});
    const rows = json.alerts.map((alert) => [alert.startedAt, alert.rule.name, describeAlert(alert)]);
    return { json, text: () => (rows.length > 0 ? formatTable(['Started', 'Rule', 'Alert'], rows) : 'No alerts.') };
  });
  addRuleCommands(alerts);

  const webhook = alerts
    .command('webhook [url]')
    .description('show or set where alerts are posted; "none" stops posting')
    .option('--test', 'post a test message');
  defineAction<{ test?: boolean }, [string?]>(webhook, async ({ api, options }, url) => {
    const json = await (url ? api.call(setWebhook, { url: url === 'none' ? null : url }) : api.call(getWebhook, {}));
    if (options.test) await api.call(testWebhook, {});
    return {
      json,
      text: () => printable(json.url ?? 'No webhook is set.') + (options.test ? '\nIt took a test message.' : ''),
    };
  });
}
