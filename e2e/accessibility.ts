import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

async function violations(page: Page, rules?: string[]): Promise<string[]> {
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  const { violations } = await (rules ? axe.withRules(rules) : axe).analyze();
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 160)).join('\n')}`);
}

async function useTheme(page: Page, colorScheme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
}

/** Axe finds nothing, however minor, in either theme. Only colours differ between the two. */
export async function expectAccessible(page: Page): Promise<void> {
  await useTheme(page, 'dark');
  expect.soft(await violations(page, ['color-contrast', 'link-in-text-block']), 'dark').toEqual([]);
  await useTheme(page, 'light');
  expect.soft(await violations(page), 'light').toEqual([]);
}

/** Tab goes once round the page, past every control, and each shows that it has the focus. */
export async function expectTabToReachEverything(page: Page): Promise<void> {
  const round = await page.evaluateHandle(() => {
    const state = { seen: new Set<Element>(), unmarked: [] as string[], complete: false };
    addEventListener('focusin', ({ target }) => {
      const element = target as HTMLElement;
      state.complete ||= state.seen.has(element);
      state.seen.add(element);
      const isMarked = element.isContentEditable || getComputedStyle(element).outlineStyle !== 'none';
      if (!isMarked || !element.checkVisibility({ opacityProperty: true })) state.unmarked.push(element.outerHTML);
    });
    return state;
  });
  while (!(await round.evaluate(({ complete }) => complete))) await page.keyboard.press('Tab');
  const faults = await round.evaluate(({ seen, unmarked }) => {
    // The arrow keys reach the other tabs of a list.
    const controls = document.querySelectorAll('a, button:not([aria-selected=false]), input, select, summary');
    const missed = [...controls].filter((one) => one.checkVisibility() && !one.matches(':disabled') && !seen.has(one));
    return { unmarked, missed: missed.map(({ outerHTML }) => outerHTML) };
  });
  expect(faults).toEqual({ unmarked: [], missed: [] });
}
