import { randomUUID } from 'node:crypto';
import { formatCondition } from '../../shared/alerts/condition-text.ts';
import type { Rule, RuleSpec } from '../../shared/alerts/rule.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { Device } from '../../shared/model/device.ts';
import type { CardTelemetry } from '../../shared/telemetry/state.ts';
import type { App } from '../app/app.ts';
import { nowNs } from '../system/clock.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { telemetry } from '../telemetry/telemetry.ts';
import { feed } from '../live/feed.ts';
import { Evaluator, type AlertListener } from './evaluator.ts';

/** A rule on a tile that is nowhere would stay silent for ever. With no GPU in sight there is nothing to check against. */
async function checkTile(app: App, tile: number, device?: Device): Promise<void> {
  const { devices } = await app.get(deviceRegistry).list();
  const gpus = device ? [device] : devices.filter(({ unavailable }) => !unavailable.telemetry);
  if (gpus.length === 0 || gpus.some(({ tiles }) => tiles > 1 && tile < tiles)) return;
  throw new ZescopeError('input', device ? `${device.name} has no tile ${tile}.` : `No device has a tile ${tile}.`);
}

/** Names the rule, and its device by UUID, since an index may mean another device tomorrow. */
export async function completeRule(app: App, spec: RuleSpec, id: string = randomUUID().slice(0, 8)): Promise<Rule> {
  const device = spec.device === undefined ? undefined : await app.get(deviceRegistry).find(spec.device);
  if (spec.tile !== undefined) await checkTile(app, spec.tile, device);
  return { ...spec, id, name: spec.name || formatCondition(spec.condition), device: device?.uuid };
}

/** Applies a rule to live data until the returned function is called. */
export function applyRule(app: App, rule: Rule, listener: AlertListener): () => void {
  const evaluator = new Evaluator(rule, (alert, startNs) => {
    app
      .get(deviceRegistry)
      .find(alert.device)
      .then(({ index }) => listener({ ...alert, deviceIndex: index }, startNs))
      .catch((err: unknown) => app.log.error({ err }, 'An alert could not be passed on'));
  });
  const unsubscribe = app.get(feed).subscribe(evaluator);
  const onStatus = (card: CardTelemetry): void => evaluator.status(card, nowNs());
  const cards =
    rule.condition.type === 'device-lost' ? app.get(telemetry).setMaxListeners(0).on('status', onStatus) : undefined;
  // A card may have been lost before the rule began.
  cards?.latest.forEach(onStatus);
  return () => {
    unsubscribe();
    cards?.off('status', onStatus);
    evaluator.retire(nowNs());
  };
}
