// Which source file imports which, and where those imports run in a circle.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';

/** @typedef {{ from: string, to: string }} Import Both are paths from the project's root. */

const SOURCE = /\.(ts|js|svelte)$/;
const TEST = /\.test\.ts$|\/testing\//;

/**
 * Imports of types count too: they tie two files together as much for a reader.
 * @param {string} root
 * @param {string[]} folders
 * @returns {Import[]}
 */
export function readImports(root, folders) {
  return folders
    .flatMap((folder) =>
      readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' }).map((file) => `${folder}/${file}`),
    )
    .filter((file) => SOURCE.test(file) && !TEST.test(file))
    .flatMap((from) =>
      ts
        .preProcessFile(readFileSync(path.join(root, from), 'utf8'))
        .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
        .map(({ fileName }) => ({ from, to: path.join(path.dirname(from), fileName) })),
    );
}

/**
 * The two entries of one folder that an import joins. Each is a file, or a folder taken as a whole.
 * @param {Import} link
 * @returns {Import}
 */
export function betweenSiblings({ from, to }) {
  const [source, target] = [from.split('/'), to.split('/')];
  const depth = source.findIndex((name, i) => name !== target[i]) + 1;
  return { from: source.slice(0, depth).join('/'), to: target.slice(0, depth).join('/') };
}

/**
 * Gives a function that finds the shortest circle through a link, as the names along it.
 * @param {Import[]} links
 * @returns {(link: Import) => string[] | undefined}
 */
export function circleFinder(links) {
  /** @type {Map<string, Set<string>>} */
  const targets = new Map();
  for (const { from, to } of links) targets.set(from, (targets.get(from) ?? new Set()).add(to));
  return ({ from, to }) => {
    const routes = new Map([[to, [from, to]]]);
    for (const [name, route] of routes) {
      if (name === from) return route;
      for (const next of targets.get(name) ?? []) if (!routes.has(next)) routes.set(next, [...route, next]);
    }
    return undefined;
  };
}
