import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import type { Browser } from '@playwright/test';
import express from 'express';
import { packageRoot } from '../../server/system/paths.ts';
import { makeScratchFolder } from '../../server/system/scratch-folder.ts';
import type { ThreadTable } from '../../shared/threads/table.ts';
import { SCREEN, letWindowSettle } from './page.ts';
import { GPU } from './tables.ts';

/** The spans already aligned, and with no field that speedscope can do without. */
function chromeTrace({ start, end, core, slot, trueStartNs }: ThreadTable): string {
  const events = Array.from(trueStartNs!, (ts, i) => {
    const dur = Number(end[i] - start[i]);
    return JSON.stringify({ ph: 'X', name: 'thread', pid: core![i], tid: slot![i], ts, dur });
  });
  return `[${events.join(',\n')}]`;
}

/** It sets its title once the file is read, and draws in the frame after. */
function noteFirstPicture(): void {
  new MutationObserver((_, observer) => {
    if (!document.title.endsWith(' - speedscope')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => performance.mark('first picture')));
  }).observe(document, { subtree: true, childList: true, characterData: true });
}

/** Milliseconds from navigation to the first picture, in a fresh browser profile for each round. */
export async function openInSpeedscope(browser: Browser, table: ThreadTable, rounds: number): Promise<number[]> {
  const folder = makeScratchFolder('bench');
  writeFileSync(path.join(folder, 'threads.json'), chromeTrace(table));
  const release = path.join(packageRoot, 'node_modules/speedscope/dist/release');
  const server = express().use(express.static(folder), express.static(release)).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const samples: number[] = [];
  while (samples.length < rounds) {
    const page = await browser.newPage({ viewport: SCREEN });
    await page.addInitScript(noteFirstPicture);
    await letWindowSettle(page);
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/#profileURL=threads.json`);
    const mark = await page.waitForFunction(() => performance.getEntriesByName('first picture').at(0)?.startTime);
    samples.push((await mark.jsonValue())!);
    assert.match(await page.locator('body').innerText(), new RegExp(`\\(1/${GPU.cores * GPU.slots}\\)`));
    await page.close();
  }
  server.close();
  return samples;
}
