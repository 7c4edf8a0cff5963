import express, { type CookieOptions, type Request, type Response, type Router } from 'express';
import * as z from 'zod';
import { parseInput } from '../../../shared/protocol/endpoint.ts';
import { INVITATION_PATH, SIGN_IN_PATH, SIGN_OUT_PATH } from '../../../shared/api/team.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { Access } from './access.ts';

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

  function signIn(request: Request, response: Response, secret: string): void {
    response.cookie(access.cookieName(request), access.signIn(request, secret), {
      ...cookieOptions(request),
      maxAge: COOKIE_LIFE_MS,
    });
  }

  return express
    .Router()
    .get('/', (request, response, next) => {
      const { token } = request.query;
      if (typeof token !== 'string') return next();
      try {
        signIn(request, response, token);
      } catch (error) {
        // The page explains a wrong token.
        if (!(error instanceof ZescopeError && error.kind === 'unauthenticated')) throw error;
      }
      // The token leaves the address bar. The browser keeps the fragment, which holds the view.
      response.redirect('./');
    })
    .post(`/${SIGN_IN_PATH}`, smallJson, (request, response) => {
      signIn(request, response, secretIn(request));
      response.json({});
    })
    .post(`/${INVITATION_PATH}`, smallJson, (request, response) => {
      response.json(access.invitee(request, secretIn(request)));
    })
    .post(`/${SIGN_OUT_PATH}`, (request, response) => {
      access.signOut(request);
      response.clearCookie(access.cookieName(request), cookieOptions(request)).json({});
    });
}
