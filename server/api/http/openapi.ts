import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { API_PREFIX, takesQuery, type Endpoint } from '../../../shared/protocol/endpoint.ts';
import { packageRoot } from '../../system/paths.ts';
import { statusOfKind } from './failure.ts';

/** What the build reads from the endpoints' types. */
export interface AnswerSchemas {
  /** By method and path, as in `GET /jobs/:id`. */
  answers: Record<string, object>;
  schemas: Record<string, object>;
}

const PATH_PARAMETER = /:(\w+)/g;
const FILE = { 'application/octet-stream': {} };
const json = (schema: object): object => ({ 'application/json': { schema } });

const errorSchema = z.object({
  error: z.object({
    kind: z.enum(Object.keys(statusOfKind)),
    message: z.string(),
    fix: z.string().optional(),
    details: z.unknown().optional(),
  }),
});

function operationOf(endpoint: Endpoint, operationId: string, answer: object): { operation: object; schemas: object } {
  const generated = JSON.stringify(z.toJSONSchema(endpoint.input, { io: 'input', unrepresentable: 'any' }));
  // A schema's own definitions move to the document's, under names of their own.
  const {
    $schema,
    $defs = {},
    ...schema
  } = JSON.parse(
    generated.replaceAll('"#/$defs/', `"#/components/schemas/${operationId}`),
  ) as z.core.JSONSchema.ObjectSchema;
  const { properties = {}, required = [] } = schema;
  const inPath = [...endpoint.path.matchAll(PATH_PARAMETER)].map(([, name]) => name);
  const hasJsonBody = !takesQuery(endpoint);
  const isParameter = (name: string): boolean => inPath.includes(name) || !hasJsonBody;
  const body = {
    ...schema,
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => !isParameter(name))),
    required: required.filter((name) => !isParameter(name)),
  };
  const operation = {
    operationId,
    summary: endpoint.summary,
    'x-role': endpoint.role,
    parameters: Object.keys(properties)
      .filter(isParameter)
      .map((name) => ({
        name,
        in: inPath.includes(name) ? 'path' : 'query',
        required: required.includes(name),
        schema: properties[name],
      })),
    ...(hasJsonBody && { requestBody: { content: json(body) } }),
    ...(endpoint.upload && { requestBody: { content: FILE } }),
    responses: {
      200: { description: 'Done.', content: endpoint.download ? FILE : json(answer) },
      default: { description: 'Why not.', content: json({ $ref: '#/components/schemas/Error' }) },
    },
  };
  return {
    operation,
    schemas: Object.fromEntries(Object.entries($defs).map(([name, definition]) => [operationId + name, definition])),
  };
}

/** OpenAPI 3.1, from the schemas that check the requests and the types of the answers. */
export async function describeApi(endpoints: Endpoint[]): Promise<object> {
  const built = JSON.parse(await readFile(path.join(packageRoot, 'dist/api/answers.json'), 'utf8')) as AnswerSchemas;
  const paths: Record<string, Record<string, object>> = {};
  const schemas = { ...built.schemas, Error: z.toJSONSchema(errorSchema) };
  for (const endpoint of endpoints) {
    const method = endpoint.method.toLowerCase();
    const operationId = method + endpoint.path.replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase());
    const described = operationOf(endpoint, operationId, built.answers[`${endpoint.method} ${endpoint.path}`]);
    (paths[endpoint.path.replace(PATH_PARAMETER, '{$1}')] ??= {})[method] = described.operation;
    Object.assign(schemas, described.schemas);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'zescope', version: manifest.version, description: manifest.description },
    servers: [{ url: `../../${API_PREFIX}` }],
    security: [{ token: [] }],
    paths,
    components: { schemas, securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  };
}
