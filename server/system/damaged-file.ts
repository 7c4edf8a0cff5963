import { ZescopeError } from '../../shared/base/errors.ts';

export function damaged(detail: string): ZescopeError {
  return new ZescopeError('input', `The file is damaged: ${detail}.`);
}
