import path from 'node:path';
import express, { type RequestHandler, type Response, type Router } from 'express';
import { packageRoot } from '../../system/paths.ts';

const GZIPPED = '.gz';

const preferGzipped: RequestHandler = (request, response, next) => {
  response.vary('Accept-Encoding');
  if (request.acceptsEncodings('gzip')) request.url = request.path + GZIPPED;
  next();
};

function describeGzipped(response: Response, file: string): void {
  if (file.endsWith(GZIPPED)) response.type(path.extname(path.basename(file, GZIPPED))).set('Content-Encoding', 'gzip');
}

/** The page as it was built: each asset is named by its content, and has a gzipped twin. */
export function pageFiles(): Router {
  const root = path.join(packageRoot, 'dist/web');
  const assets = express.static(path.join(root, 'assets'), {
    immutable: true,
    maxAge: '1y',
    acceptRanges: false,
    etag: false,
    lastModified: false,
    setHeaders: describeGzipped,
  });
  return express.Router().use('/assets', preferGzipped, assets).use(express.static(root));
}
