import { HttpApi } from '../../shared/api/http-api.ts';

/** The server that this page came from. */
export const serverUrl = new URL('.', location.href);
export const api = new HttpApi(serverUrl);
