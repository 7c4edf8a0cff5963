import path from 'node:path';
import express, { type Express } from 'express';
import helmet from 'helmet';
import { API_PREFIX } from '../../shared/api/endpoint.ts';
import type { App } from '../app.ts';
import { packageRoot } from '../paths.ts';
import { routes } from '../routes.ts';
import type { Access } from './access.ts';
import { apiRouter } from './api-router.ts';
import { answerFailure } from './failure.ts';

const COOKIE_LIFE_MS = 365 * 24 * 3600 * 1000;

/** Everything that is served over plain HTTP. The page's own files hold no data, so they need no token. */
export function createSite(app: App, access: Access): Express {
  const site = express();
  site.set('etag', false);
  site.use(
    helmet({
      // These three assume HTTPS, and blank the page or fill the console on a LAN name without it.
      contentSecurityPolicy: { directives: { upgradeInsecureRequests: null } },
      crossOriginOpenerPolicy: false,
      originAgentCluster: false,
      strictTransportSecurity: false,
    }),
  );
  site.get('/healthz', (_request, response) => void response.json({ status: 'ok' }));
  site.use((request, _response, next) => {
    access.checkSource(request);
    next();
  });
  site.get('/', (request, response, next) => {
    const { token } = request.query;
    if (typeof token !== 'string') return next();
    if (access.userOfToken(token)) {
      response.cookie(access.cookieName(request), token, {
        httpOnly: true,
        sameSite: 'strict',
        maxAge: COOKIE_LIFE_MS,
      });
    }
    // The token leaves the address bar. The browser keeps the fragment, which holds the view.
    response.redirect('./');
  });
  site.use(`/${API_PREFIX}`, apiRouter(app, access, routes));
  site.use(express.static(path.join(packageRoot, 'dist/web')));
  site.use(answerFailure(app.log));
  return site;
}
