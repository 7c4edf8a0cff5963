import express, { type Express } from 'express';
import helmet from 'helmet';
import { API_PREFIX } from '../../../shared/protocol/endpoint.ts';
import type { App } from '../../app/app.ts';
import { scrape } from '../prometheus/scrape.ts';
import { routes } from '../routes.ts';
import type { Access } from './access.ts';
import { apiRouter } from './api-router.ts';
import { answerFailure } from './failure.ts';
import { pageFiles } from './page-files.ts';
import { signInRouter } from './sign-in.ts';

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
  site.use((request, response, next) => {
    // The page's links are relative, so its own address must end in a slash.
    if (`${request.url}/` === access.origins.publicUrl?.pathname) return response.redirect(`${request.url}/`);
    request.url = access.origins.withoutPrefix(request.url);
    next();
  });
  site.get('/healthz', (_request, response) => void response.json({ status: 'ok' }));
  site.use((request, _response, next) => {
    access.origins.check(request);
    next();
  });
  site.use(signInRouter(access));
  site.get('/metrics', async (request, response) => {
    access.authenticate(request);
    const { contentType, text } = await scrape(app);
    response.set('Content-Type', contentType).end(text);
  });
  site.use(`/${API_PREFIX}`, apiRouter(app, access, routes));
  site.use(pageFiles());
  site.use(answerFailure(app.log));
  return site;
}
