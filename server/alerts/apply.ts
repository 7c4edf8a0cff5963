import { randomUUID } from 'node:crypto';
import { formatCondition } from '../../shared/alerts/condition-text.ts';
import type { Rule, RuleSpec } from '../../shared/alerts/rule.ts';
import { ZescopeError } from '../../shared/errors.ts';
import type { CardTelemetry } from '../../shared/telemetry/state.ts';
import type { App } from '../app.ts';
import { nowNs } from '../clock.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { telemetry } from '../telemetry/telemetry.ts';
import { feed } from '../timeline/feed.ts';
import { Evaluator, type AlertListener } from './evaluator.ts';

/** Names the rule, and its device by UUID, since an index may mean another device tomorrow. */
export async function completeRule(app: App, spec: RuleSpec, id: string = randomUUID().slice(0, 8)): Promise<Rule> {
  const device = spec.device === undefined ? undefined : await app.get(deviceRegistry).find(spec.device);
  if (device && spec.tile !== undefined && (device.tiles === 1 || spec.tile >= device.tiles)) {
    throw new ZescopeError('input', `${device.name} has no tile ${spec.tile}.`);
  }
  return { ...spec, id, name: spec.name || formatCondition(spec.condition), device: device?.uuid };
}

/** Applies a rule to live data until the returned function is called. */
export function applyRule(app: App, rule: Rule, listener: AlertListener): () => void {
  const evaluator = new Evaluator(rule, listener);
  const unsubscribe = app.get(feed).subscribe(evaluator);
  const onStatus = (card: CardTelemetry): void => evaluator.status(card, nowNs());
  const cards =
    rule.condition.type === 'device-lost' ? app.get(telemetry).setMaxListeners(0).on('status', onStatus) : undefined;
  return () => {
    unsubscribe();
    cards?.off('status', onStatus);
    evaluator.retire(nowNs());
  };
}
