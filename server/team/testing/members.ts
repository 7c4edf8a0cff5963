import { addUser, createToken } from '../../../shared/api/team.ts';
import type { Role } from '../../../shared/protocol/endpoint.ts';
import { HttpApi } from '../../../shared/api/http-api.ts';
import type { TestServer } from '../../testing/serve.ts';

/** A new user of a running server, with a token. */
export async function addMember(server: TestServer, name: string, role: Role) {
  await server.api.call(addUser, { name, role });
  const { id, secret } = await server.api.call(createToken, { name });
  return {
    ...{ name, tokenId: id, secret },
    url: `${server.origin}/?token=${secret}`,
    headers: { Authorization: `Bearer ${secret}` },
    api: new HttpApi(server.origin, secret),
  };
}
