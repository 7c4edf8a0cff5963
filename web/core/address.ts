// A view as the fragment of a URL: `#/page/more?v=1&field=value`.
import type * as z from 'zod';

/** Raise it when a field changes its meaning, and have `parseAddress` upgrade the older form. */
const ADDRESS_VERSION = 1;

export interface Address {
  path: string[];
  fields: Record<string, string>;
  /** It was made by a later release, so its fields were left out. */
  tooNew?: boolean;
}

function decodePart(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function parseAddress(hash: string): Address {
  const [, pathText, query] = /^#?([^?]*)\??(.*)$/s.exec(hash)!;
  const path = pathText.split('/').filter(Boolean).map(decodePart);
  const { v: version, ...fields } = Object.fromEntries(new URLSearchParams(query));
  return Number(version) > ADDRESS_VERSION ? { path, fields: {}, tooNew: true } : { path, fields };
}

export function formatAddress({ path, fields }: Address): string {
  const query = new URLSearchParams({ v: String(ADDRESS_VERSION), ...fields }).toString();
  const readable = query.replace(/%(2C|2F|3A|5B|5D)/g, decodeURIComponent);
  return `#/${path.map(encodeURIComponent).join('/')}${Object.keys(fields).length > 0 ? `?${readable}` : ''}`;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** JSON, but for strings that could not be taken for it. */
export function encodeField(value: unknown): string {
  return typeof value === 'string' && parseJson(value) === value ? value : JSON.stringify(value);
}

/** A field that is absent or fails its schema has the schema's default. */
export function decodeField<Schema extends z.ZodType>(schema: Schema, text: string | undefined): z.output<Schema> {
  for (const candidate of text === undefined ? [] : [parseJson(text), text]) {
    const result = schema.safeParse(candidate);
    if (result.success) return result.data;
  }
  return schema.parse(undefined);
}
