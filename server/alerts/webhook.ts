import { unescape } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeAlert, type Alert } from '../../shared/alerts/alert.ts';
import { ZescopeError, causeOf } from '../../shared/base/errors.ts';
import { Mutex } from '../system/mutex.ts';

const TIMEOUT_MS = 5000;
const RETRY_DELAYS_MS = [1000, 5000, 25_000];
const MAX_WAITING = 100;

/** Chat services read these three as markup, which could mention a whole channel. */
const asChatText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** `text` is there for chat services, which show only that. Errors leave the URL out, since it is often the secret. */
export async function postToWebhook(
  address: string,
  text: string,
  alert: Alert | null,
  signal: AbortSignal,
): Promise<void> {
  const url = new URL(address);
  const login =
    (url.username || url.password) && Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64');
  url.username = url.password = '';
  // Node collects an AbortSignal.timeout that only AbortSignal.any refers to, and it then never fires.
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(`it did not answer in ${TIMEOUT_MS / 1000} s`), TIMEOUT_MS);
  let status: number;
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', ...(login && { Authorization: `Basic ${login}` }) },
      body: JSON.stringify({ version: 1, text: asChatText(text), alert }),
      redirect: 'manual',
      signal: AbortSignal.any([late.signal, signal]),
    });
    await response.body?.cancel();
    status = response.status;
  } catch (error) {
    throw new ZescopeError('environment', `The webhook could not be reached: ${causeOf(error)}`);
  } finally {
    clearTimeout(timer);
  }
  if (status >= 300) throw new ZescopeError('environment', `The webhook answered ${status}.`);
}

/** Posts alerts one at a time, so that an end never overtakes its start. */
export class WebhookQueue {
  readonly #closing = new AbortController();
  readonly #retryDelaysMs: number[];
  readonly #mutex = new Mutex();
  #waiting = 0;

  constructor(retryDelaysMs = RETRY_DELAYS_MS) {
    this.#retryDelaysMs = retryDelaysMs;
  }

  async post(url: string, alert: Alert): Promise<void> {
    if (this.#waiting >= MAX_WAITING) throw new ZescopeError('limit', `The webhook is ${MAX_WAITING} alerts behind.`);
    this.#waiting++;
    await this.#mutex.run(() => this.#deliver(url, alert)).finally(() => this.#waiting--);
  }

  /** Gives what is waiting one timeout's worth of time. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.#closing.abort(), TIMEOUT_MS);
    await this.#mutex.run(async () => {});
    clearTimeout(timer);
  }

  async #deliver(url: string, alert: Alert): Promise<void> {
    const { signal } = this.#closing;
    const post = (): Promise<void> => postToWebhook(url, `${alert.rule.name}: ${describeAlert(alert)}`, alert, signal);
    for (const delayMs of this.#retryDelaysMs) {
      try {
        return await post();
      } catch {
        await sleep(delayMs, undefined, { signal }).catch(() => {});
      }
    }
    await post();
  }
}
