import express, { type CookieOptions, type Request, type Response, type Router } from 'express';
import * as z from 'zod';
import { parseInput } from '../../../shared/protocol/endpoint.ts';
import { INVITATION_PATH, SIGN_IN_PATH, SIGN_OUT_PATH } from '../../../shared/api/team.ts';
import type { Access } from './access.ts';
import { bareSecretInCookie, cookieName, keyOf, requiredKeyOf, seal } from './cookie.ts';

const COOKIE_LIFE_MS = 365 * 24 * 3600 * 1000;
const smallJson = express.json({ limit: '4kb' });
const secretIn = ({ body }: Request): string => parseInput(z.object({ secret: z.string() }), body).secret;

/** The routes that exchange a secret for a cookie, and end it. */
export function signInRouter(access: Access): Router {
  const { publicUrl } = access.origins;

  function cookieOptions(request: Request): CookieOptions {
    // The machine's own user may still come straight to the port.
    const proxied =
      publicUrl && (request.hostname === publicUrl.hostname || 'x-forwarded-for' in request.headers)
        ? publicUrl
        : undefined;
    return {
      httpOnly: true,
      sameSite: 'strict',
      path: proxied?.pathname,
      secure: request.secure || proxied?.protocol === 'https:',
    };
  }

  function setCookie(request: Request, response: Response, sealed: string): void {
    response.cookie(cookieName(request), sealed, { ...cookieOptions(request), maxAge: COOKIE_LIFE_MS });
  }

  return express
    .Router()
    .use((request, response, next) => {
      const [secret, key] = [bareSecretInCookie(request), keyOf(request)];
      if (secret && key) {
        const sealed = seal(secret, key);
        setCookie(request, response, sealed);
        request.headers.cookie = `${cookieName(request)}=${sealed}`;
      }
      next();
    })
    .post(`/${SIGN_IN_PATH}`, smallJson, (request, response) => {
      // First, so that no invitation is used up in vain.
      const key = requiredKeyOf(request);
      setCookie(request, response, seal(access.signIn(request, secretIn(request)), key));
      response.json({});
    })
    .post(`/${INVITATION_PATH}`, smallJson, (request, response) => {
      response.json(access.invitee(request, secretIn(request)));
    })
    .post(`/${SIGN_OUT_PATH}`, (request, response) => {
      access.signOut(request);
      response.clearCookie(cookieName(request), cookieOptions(request)).json({});
    });
}
