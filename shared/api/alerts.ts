import * as z from 'zod';
import type { Alert } from '../alerts/alert.ts';
import { ruleSpec, type Rule } from '../alerts/rule.ts';
import { alertLimits } from '../base/limits.ts';
import type { Topic } from '../protocol/topic.ts';
import { endpoint, noInput } from '../protocol/endpoint.ts';

const id = z.string().max(64);

export const rulesTopic: Topic<Rule[]> = { name: 'alert-rules', initial: [] };
/** The latest alerts and all that are firing, newest first. */
export const alertsTopic: Topic<Alert[]> = { name: 'alerts', initial: [] };

export const listAlerts = endpoint<{ alerts: Alert[] }>()({
  method: 'GET',
  path: '/alerts',
  role: 'viewer',
  summary: 'List the latest alerts and all that are firing, newest first.',
  input: z.object({ limit: z.coerce.number().int().min(1).max(alertLimits.alertsKept).default(100) }),
});

export const listRules = endpoint<{ rules: Rule[] }>()({
  method: 'GET',
  path: '/alerts/rules',
  role: 'viewer',
  summary: 'List the alert rules.',
  input: noInput,
});

export const addRule = endpoint<Rule>()({
  method: 'POST',
  path: '/alerts/rules',
  role: 'admin',
  summary: 'Add an alert rule.',
  input: ruleSpec,
});

export const replaceRule = endpoint<Rule>()({
  method: 'PUT',
  path: '/alerts/rules/:id',
  role: 'admin',
  summary: 'Replace an alert rule.',
  input: ruleSpec.extend({ id }),
});

export const removeRule = endpoint<Rule>()({
  method: 'DELETE',
  path: '/alerts/rules/:id',
  role: 'admin',
  summary: 'Remove an alert rule.',
  input: z.object({ id }),
});

const webhookUrl = z.url({ protocol: /^https?$/, error: 'a webhook is an http or https URL' }).max(2048);

export interface WebhookSetting {
  url: string | null;
  /** Set when the server was started, and so not to be changed here. */
  fixed: boolean;
}

export const getWebhook = endpoint<WebhookSetting>()({
  method: 'GET',
  path: '/alerts/webhook',
  role: 'admin',
  summary: 'Say where alerts are posted.',
  input: noInput,
});

export const setWebhook = endpoint<WebhookSetting>()({
  method: 'PUT',
  path: '/alerts/webhook',
  role: 'admin',
  summary: 'Set where alerts are posted, or with null, stop posting them.',
  input: z.object({ url: webhookUrl.nullable() }),
});

export const testWebhook = endpoint<object>()({
  method: 'POST',
  path: '/alerts/webhook/test',
  role: 'admin',
  summary: 'Post a test message to `url`, or else to the webhook.',
  input: z.object({ url: webhookUrl.optional() }),
});

export const startWatch = endpoint<{ id: string }>()({
  method: 'POST',
  path: '/watches',
  role: 'viewer',
  summary: 'Apply rules for the caller alone. A watch ends a minute after it was last read.',
  input: z.object({
    rules: z
      .array(ruleSpec.omit({ save: true }))
      .min(1)
      .max(alertLimits.rules),
  }),
});

export const readWatch = endpoint<{ alerts: Alert[]; skipped: number }>()({
  method: 'GET',
  path: '/watches/:id',
  role: 'viewer',
  summary: 'Take the alerts that a watch has raised since it was last read, waiting a while if there are none.',
  input: z.object({ id }),
});

export const endWatch = endpoint<object>()({
  method: 'DELETE',
  path: '/watches/:id',
  role: 'viewer',
  summary: 'End a watch.',
  input: z.object({ id }),
});
