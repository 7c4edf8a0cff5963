import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '../..');
/** An installed package has the built server and page, and not their sources. */
export const isCheckout = existsSync(path.join(root, 'vite.config.ts'));

/** @param {string} message */
export function say(message) {
  console.error(`zescope: ${message}`);
}

/**
 * Runs a command in the project's folder. With `quiet`, its output is returned and not shown.
 * @param {string[]} command
 * @param {{ quiet?: boolean, env?: NodeJS.ProcessEnv, cwd?: string }} [options]
 * @returns {Promise<{ ok: boolean, output: string }>}
 */
export function run([program, ...args], { quiet = false, env, cwd = root } = {}) {
  return new Promise((resolve) => {
    // Stdout is kept for what the started program prints.
    const child = spawn(program, args, {
      cwd,
      env: { ...process.env, ...env },
      stdio: quiet ? 'pipe' : ['inherit', 2, 2],
    });
    let output = '';
    child.stdin?.end();
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding('utf8').on('data', (text) => (output += text));
    child.on('error', (error) => resolve({ ok: false, output: error.message }));
    child.on('close', (code) => resolve({ ok: code === 0, output }));
  });
}

/**
 * @param {string | undefined} folders As in PATH.
 * @param {string} file
 */
export function isInAny(folders, file) {
  return (folders ?? '').split(path.delimiter).some((folder) => folder && existsSync(path.join(folder, file)));
}

/** @param {...string} names Any of them will do. */
export function hasProgram(...names) {
  return names.some((name) => isInAny(process.env.PATH, name));
}

/** @param {string} name A program of one of our npm packages. */
export function tool(name) {
  return path.join(root, 'node_modules/.bin', name);
}
