import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { API_PREFIX } from '../../shared/api/endpoint.ts';
import type { Route } from '../route.ts';
import { statusOfKind } from './failure.ts';

const PATH_PARAMETER = /:(\w+)/g;
const json = (schema: object): object => ({ 'application/json': { schema } });

const errorSchema = z.object({
  error: z.object({
    kind: z.enum(Object.keys(statusOfKind)),
    message: z.string(),
    fix: z.string().optional(),
    details: z.unknown().optional(),
  }),
});

function operationOf({ endpoint, upload }: Route, operationId: string): { operation: object; schemas: object } {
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
  const hasJsonBody = !upload && endpoint.method !== 'GET' && endpoint.method !== 'DELETE';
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
    ...(upload && { requestBody: { content: { 'application/octet-stream': {} } } }),
    responses: {
      200: { description: 'Done.' },
      default: { description: 'Why not.', content: json({ $ref: '#/components/schemas/Error' }) },
    },
  };
  return {
    operation,
    schemas: Object.fromEntries(Object.entries($defs).map(([name, definition]) => [operationId + name, definition])),
  };
}

/** OpenAPI 3.1, from the schemas that check the requests. */
export function describeApi(routes: Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  const schemas = { Error: z.toJSONSchema(errorSchema) };
  for (const route of routes) {
    const method = route.endpoint.method.toLowerCase();
    const operationId = method + route.endpoint.path.replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase());
    const described = operationOf(route, operationId);
    (paths[route.endpoint.path.replace(PATH_PARAMETER, '{$1}')] ??= {})[method] = described.operation;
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
