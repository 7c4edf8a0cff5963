import type { IncomingMessage } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { ZescopeError } from '../../../shared/base/errors.ts';

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);
const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

export interface OriginOptions {
  allowHost?: string[];
  /** Where browsers reach it, behind a proxy. */
  publicUrl?: URL;
  /** Addresses or CIDR ranges. */
  trustedProxy?: string[];
}

/** Where requests come from. */
export class Origins {
  readonly publicUrl?: URL;
  readonly #names: Set<string>;
  readonly #proxies = new BlockList();

  constructor({ allowHost = [], publicUrl, trustedProxy = [] }: OriginOptions) {
    this.publicUrl = publicUrl;
    this.#names = new Set(
      ['localhost', ...allowHost, publicUrl?.hostname ?? 'localhost'].map((name) => name.toLowerCase()),
    );
    for (const range of trustedProxy) {
      const [, address = '', bits] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
      try {
        this.#proxies.addSubnet(address, Number(bits ?? (isIP(address) === 6 ? 128 : 32)), familyOf(address));
      } catch {
        throw new ZescopeError(
          'input',
          `A trusted proxy is an address or a range such as 10.0.0.0/24, not "${range}".`,
        );
      }
    }
  }

  /** Refuses other sites' pages, and names that only point here through DNS rebinding. */
  check({ headers }: IncomingMessage): void {
    const name = urlOf(`http://${headers.host ?? ''}`)?.hostname.replace(/^\[|\]$/g, '');
    if (!name || !(isIP(name) || this.#names.has(name))) {
      throw new ZescopeError('denied', 'This server does not answer to that host name.', {
        fix: 'Start it with `--allow-host NAME`.',
      });
    }
    if (headers.origin === undefined || headers.origin === this.publicUrl?.origin) return;
    const origin = urlOf(headers.origin);
    if (!origin || origin.host !== urlOf(`${origin.protocol}//${headers.host}`)?.host) {
      throw new ZescopeError('denied', 'Requests from the pages of other sites are refused.');
    }
  }

  isFromProxy({ socket: { remoteAddress } }: IncomingMessage): boolean {
    return remoteAddress !== undefined && this.#proxies.check(remoteAddress, familyOf(remoteAddress));
  }

  /** Of the addresses in X-Forwarded-For only the last is the proxy's own word. */
  addressOf(request: IncomingMessage): string {
    const forwarded = this.isFromProxy(request) && String(request.headers['x-forwarded-for']).split(',').at(-1)!.trim();
    return forwarded && isIP(forwarded) ? forwarded : (request.socket.remoteAddress ?? 'unknown');
  }

  /** A proxy may pass its path prefix on, or strip it. */
  withoutPrefix(url = '/'): string {
    const prefix = this.publicUrl?.pathname ?? '/';
    return url.startsWith(prefix) ? url.slice(prefix.length - 1) : url;
  }
}
