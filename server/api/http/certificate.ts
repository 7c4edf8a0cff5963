import { existsSync, writeFileSync } from 'node:fs';
import { isIP } from 'node:net';
import path from 'node:path';
import { replaceFile } from '../../system/atomic-write.ts';

const LIFE_MS = 20 * 365 * 86_400_000;
/** For clients whose clocks are behind. */
const BACKDATE_MS = 86_400_000;

/** The paths of PEM files. */
export interface TlsFiles {
  cert: string;
  key: string;
}

/** Made once and never renewed, since clients pin it. Deleting the certificate makes a new one. */
export async function ownCertificate(dataDir: string, names: string[]): Promise<TlsFiles> {
  const files = { cert: path.join(dataDir, 'certificate.pem'), key: path.join(dataDir, 'certificate-key.pem') };
  if (existsSync(files.cert) && existsSync(files.key)) return files;
  const { generate } = await import('selfsigned');
  const altNames = [...new Set(['localhost', '127.0.0.1', ...names])].map((name) =>
    isIP(name) ? { type: 7 as const, ip: name } : { type: 2 as const, value: name },
  );
  const made = await generate([{ name: 'commonName', value: 'zescope' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - BACKDATE_MS),
    notAfterDate: new Date(Date.now() + LIFE_MS),
    extensions: [
      // Whoever trusts it must not thereby trust this server to vouch for other sites.
      { name: 'basicConstraints', cA: false, critical: true },
      { name: 'extKeyUsage', serverAuth: true },
      { name: 'subjectAltName', altNames },
    ],
  });
  await replaceFile(files.key, (draft) => writeFileSync(draft, made.private));
  await replaceFile(files.cert, (draft) => writeFileSync(draft, `${made.cert}\n`));
  return files;
}
