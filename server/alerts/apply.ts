import { randomUUID } from 'node:crypto';
import { formatCondition } from '../../shared/alerts/condition-text.ts';
import type { Rule, RuleSpec } from '../../shared/alerts/rule.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { hasId, type Device } from '../../shared/model/device.ts';
import type { CardTelemetry } from '../../shared/telemetry/state.ts';
import type { App } from '../app/app.ts';
import { nowNs } from '../system/clock.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { telemetry } from '../telemetry/telemetry.ts';
import { feed } from '../live/feed.ts';
import { appliesTo } from './detectors.ts';
import { Evaluator, type AlertListener, type Raised } from './evaluator.ts';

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

/** Passes an alert on with its device's index. Alerts keep their order. */
export function passOn(app: App, listener: AlertListener): AlertListener<Raised> {
  return (alert, startNs) =>
    void app
      .get(deviceRegistry)
      .list()
      .then(({ devices }) => devices.find((device) => hasId(device, alert.device))?.index ?? alert.deviceIndex ?? -1)
      .then((deviceIndex) => listener({ ...alert, deviceIndex }, startNs))
      .catch((err: unknown) => app.log.error({ err }, 'An alert could not be passed on'));
}

/** Whether a rule, which may have been edited since, still watches what an alert is about. */
export function covers(rule: Rule, alert: Raised): boolean {
  const { id, type, condition } = alert.rule;
  const isSame = condition ? condition === formatCondition(rule.condition) : type === rule.condition.type;
  return id === rule.id && isSame && appliesTo(type === 'device-lost' ? { ...rule, tile: undefined } : rule, alert);
}

/** Applies a rule to live data until the returned function is called, which gives the alerts that are still firing. */
export function applyRule(app: App, rule: Rule, listener: AlertListener, firing?: Raised[]): () => Raised[] {
  const evaluator = new Evaluator(rule, passOn(app, listener), firing);
  const unsubscribe = app.get(feed).subscribe(evaluator);
  const onStatus = (card: CardTelemetry): void => evaluator.status(card, nowNs());
  const cards =
    rule.condition.type === 'device-lost' ? app.get(telemetry).setMaxListeners(0).on('status', onStatus) : undefined;
  // A card may have been lost before the rule began.
  cards?.latest.forEach(onStatus);
  return () => {
    unsubscribe();
    cards?.off('status', onStatus);
    return evaluator.firing;
  };
}
