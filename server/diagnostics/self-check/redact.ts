// Keeps what identifies a machine or a person out of a report. Drivers' and compilers' messages can hold anything.
import os from 'node:os';
import type { User } from '../../../shared/protocol/endpoint.ts';
import { attempt } from '../../../shared/base/errors.ts';
import type { App } from '../../app/app.ts';
import { packageRoot } from '../../system/paths.ts';
import { sysmanBackend } from '../../drivers/level-zero/sysman/backend.ts';
import { telemetry } from '../../telemetry/telemetry.ts';

export interface Secrets {
  /** Serial and board numbers. */
  numbers: string[];
  /** Of the machine and its users. */
  names: string[];
  folders: string[];
}

/** Default names, which identify nobody and are ordinary words of a report. */
const COMMON_NAMES = ['root', 'owner', 'user', 'localhost', 'zescope', 'debian', 'ubuntu', 'fedora'];
const UUID = /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|\b[\da-f]{32}\b/gi;
const REST_OF_PATH = /[^\s:,'"`()]*/.source;
/** Any path but those of the system's own folders, and a home folder wherever it turns up. */
const PRIVATE_PATH = new RegExp(
  String.raw`(/home|(?<![\w.%])(~|/(?!(usr|lib(32|64)?|dev|sys|proc|etc)/)[\w.@+-]+))/${REST_OF_PATH}`,
  'g',
);
/** Fields that hold one of a few words of ours, which a user may happen to be called. */
const KEYWORD_FIELDS = ['verdict', 'reason'];

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The longest comes first, since a shorter one may be part of it. */
const anyOf = (texts: string[]): string =>
  texts
    .toSorted((a, b) => b.length - a.length)
    .map(literal)
    .join('|') || '(?!)';

const wholeWords = (texts: string[]): RegExp =>
  new RegExp(String.raw`(?<![\p{L}\d])(${anyOf(texts)})(?![\p{L}\d])`, 'giu');

function redactText(text: string, { numbers, names, folders }: Secrets): string {
  return text
    .replace(new RegExp(`(${anyOf(folders)})(?![\\w-])${REST_OF_PATH}`, 'g'), '[path]')
    .replace(PRIVATE_PATH, '[path]')
    .replace(UUID, '[uuid]')
    .replace(wholeWords(numbers), '[serial]')
    .replace(wholeWords(names), '[name]');
}

/** A copy of plain data, with every text in it redacted. */
export function redacted<Data>(data: Data, secrets: Secrets): Data {
  const redact = (field: string, value: unknown): unknown =>
    typeof value === 'string' && !KEYWORD_FIELDS.includes(field) ? redactText(value, secrets) : value;
  return JSON.parse(JSON.stringify(data, redact)) as Data;
}

export async function secretsOf(app: App, user: User): Promise<Secrets> {
  const { env, dataDir } = app.config;
  const sysman = await app
    .get(telemetry)
    .samplerOf(sysmanBackend)
    .discover()
    .catch(() => undefined);
  const account = attempt(() => os.userInfo());
  const host = os.hostname();
  const texts = (values: unknown[]): string[] =>
    values.filter((value): value is string => typeof value === 'string' && value.length > 1);
  const names = [host, host.split('.')[0], env.HOSTNAME, account?.username, env.USER, env.SUDO_USER, user.name];
  return {
    numbers: texts(sysman?.cards.flatMap(({ identity }) => [identity.serialNumber, identity.boardNumber]) ?? []),
    names: texts(names).filter((name) => !COMMON_NAMES.includes(name)),
    folders: texts([account?.homedir, env.HOME, dataDir, packageRoot]),
  };
}
