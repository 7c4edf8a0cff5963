import type { Rule, RuleSpec } from '../../shared/alerts/rule.ts';
import * as api from '../../shared/api/alerts.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { App } from '../app/app.ts';
import { route, type Route } from '../app/route.ts';
import { alerts, webhookSetting } from './alerts.ts';
import { completeRule } from './apply.ts';
import { checkSeriesExist } from './series-check.ts';
import { alertStore } from './store.ts';
import { watches } from './watches.ts';
import { postToWebhook } from './webhook.ts';

/** A command that works alone only stores the change, for the next server on that data folder. */
function applyChanges(app: App): void {
  if (app.config.mode === 'serve') app.get(alerts).reload();
}

async function putRule(app: App, spec: RuleSpec, id?: string): Promise<Rule> {
  const rule = await completeRule(app, spec, id);
  if (rule.enabled) await checkSeriesExist(app, [rule]);
  app.get(alertStore).putRule(rule);
  applyChanges(app);
  return rule;
}

function checkNotFixed(app: App): void {
  if (webhookSetting(app).fixed) throw new ZescopeError('conflict', 'The webhook was set when the server was started.');
}

export const alertRoutes: Route[] = [
  route(api.listAlerts, ({ limit }, { app }) => ({ alerts: app.get(alertStore).alerts(limit) })),
  route(api.listRules, (_, { app }) => ({ rules: app.get(alertStore).rules() })),
  route(api.addRule, (spec, { app }) => putRule(app, spec)),
  route(api.replaceRule, ({ id, ...spec }, { app }) => putRule(app, spec, app.get(alertStore).rule(id).id)),
  route(api.removeRule, ({ id }, { app }) => {
    const rule = app.get(alertStore).rule(id);
    app.get(alertStore).removeRule(id);
    applyChanges(app);
    return rule;
  }),
  route(api.getWebhook, (_, { app }) => webhookSetting(app)),
  route(api.setWebhook, ({ url }, { app }) => {
    checkNotFixed(app);
    app.get(alertStore).webhook = url;
    return webhookSetting(app);
  }),
  route(api.testWebhook, async (input, { app, signal }) => {
    const { url = webhookSetting(app).url } = input;
    if (input.url) checkNotFixed(app);
    if (!url) throw new ZescopeError('input', 'No webhook is set.');
    await postToWebhook(url, 'This is a test of zescope’s alerts.', null, signal);
    return {};
  }),
  route(api.startWatch, async ({ rules }, { app }) => ({ id: await app.get(watches).start(rules) })),
  route(api.readWatch, ({ id }, { app, signal }) => app.get(watches).read(id, signal)),
  route(api.endWatch, async ({ id }, { app }) => {
    await app.get(watches).end(id);
    return {};
  }),
];
