// The lint rule that keeps the layers of docs/architecture.md.
import path from 'node:path';
import { betweenSiblings, circleFinder, readImports } from './import-graph.js';

/** @import { Import } from './import-graph.js' */

/** Lowest first. A folder imports from the layers before its own, and from its own where that closes no circle. */
const LAYERS = {
  shared: [
    ['base'],
    ['model', 'protocol'],
    ['alerts', 'compare', 'counters', 'kernels', 'recordings', 'telemetry', 'threads', 'trace', 'verdict'],
    ['api'],
  ],
  server: [
    ['system'],
    ['app', 'storage'],
    ['devices', 'live'],
    ['counters', 'telemetry', 'team'],
    ['tracing'],
    ['recordings'],
    ['kernels'],
    ['alerts', 'compare', 'diagnostics', 'drivers'],
    ['api'],
    ['cli', 'client'],
  ],
  web: [['core', 'styles'], ['ui'], ['views'], ['pages'], ['shell'], ['main.ts']],
};

/** @type {Map<string, number>} */
const layerOf = new Map(
  Object.entries(LAYERS).flatMap(([part, layers]) =>
    layers.flatMap((folders, layer) => folders.map((folder) => /** @type {const} */ ([`${part}/${folder}`, layer]))),
  ),
);

/**
 * Gives a function that says what is wrong with one of these imports, if anything.
 * @param {Import[]} imports
 * @returns {(link: Import) => string | undefined}
 */
export function importChecker(imports) {
  const circleThrough = circleFinder(imports.map(betweenSiblings));
  return (link) => {
    const [from, to] = [link.from, link.to].map((file) => file.split('/', 2).join('/'));
    const [fromLayer, toLayer] = [layerOf.get(from), layerOf.get(to)];
    const siblings = betweenSiblings(link);
    if (fromLayer === undefined) return `${from} has no layer. Give it one in scripts/lint/layers.js.`;
    if (!siblings.to.includes('/')) {
      const isAllowed = siblings.to === 'shared' || siblings.to === 'package.json';
      return isAllowed ? undefined : `${siblings.from}/ may not import ${siblings.to}/.`;
    }
    if (toLayer !== undefined && toLayer > fromLayer) return `${from} may not import ${to}, which is in a later layer.`;
    const circle = circleThrough(siblings);
    return circle && `This import is part of a circle: ${circle.join(' → ')}.`;
  };
}

const root = path.resolve(import.meta.dirname, '../..');

/** @type {ReturnType<typeof importChecker> | undefined} */
let check;

/** @type {import('eslint').Rule.RuleModule} */
export const layersRule = {
  create(context) {
    const from = path.relative(root, context.filename);
    /** @param {import('estree').Literal} node */
    function checkSource(node) {
      check ??= importChecker(readImports(root, Object.keys(LAYERS)));
      const message = check({ from, to: path.join(path.dirname(from), String(node.value)) });
      if (message) context.report({ node, message });
    }
    return {
      Literal(node) {
        const isSource = 'source' in node.parent && node.parent.source === node;
        if (isSource && String(node.value).startsWith('.')) checkSource(node);
      },
    };
  },
};
