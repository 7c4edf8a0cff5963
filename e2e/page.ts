// Finding things on the page, and doing to them what a user does.
import type { Locator, Page } from '@playwright/test';

export const track = (page: Page, name: string): Locator => page.getByRole('group', { name, exact: true });
export const valueOf = (page: Page, name: string): Locator => track(page, name).getByTestId('value');
export const button = (page: Page, name: string | RegExp): Locator => page.getByRole('button', { name, exact: true });
export const openTab = (page: Page, name: string): Promise<void> => page.getByRole('tab', { name }).first().click();

/** A field of the view, as the URL has it. */
export function field(page: Page, name: string) {
  return JSON.parse(new URLSearchParams(new URL(page.url()).hash.split('?')[1]).get(name) ?? 'null');
}

/** The cells of a track's row in the statistics, by column. */
export async function statisticsOf(page: Page, name: string): Promise<Record<string, string>> {
  const table = page.getByRole('table', { name: 'Statistics' });
  const row = table.getByRole('row').filter({ has: page.getByRole('cell', { name, exact: true }) });
  const cells = await row.getByRole('cell').allInnerTexts();
  // After the cells, since the table may appear or go between the two reads.
  const titles = await table.getByRole('columnheader').allInnerTexts();
  return Object.fromEntries(cells.map((cell, position) => [titles.at(position)?.trim() ?? '', cell.trim()]));
}

/** A point at a fraction of the plot's width. */
export async function plotPoint(page: Page, fraction: number): Promise<[number, number]> {
  const { x, y, width } = (await page.getByTestId('plot').last().boundingBox())!;
  return [x + fraction * width, y + 60];
}

export async function drag(page: Page, from: number, to: number): Promise<void> {
  await page.mouse.move(...(await plotPoint(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await plotPoint(page, to)), { steps: 3 });
  await page.mouse.up();
}

export async function dropFile(page: Page, name: string, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent('main', 'dragover', { dataTransfer });
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}
