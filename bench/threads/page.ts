// Watches the real page's thread lanes from outside, through the canvas calls that put them on the screen.
import type { Browser, Page } from '@playwright/test';

export const SCREEN = { width: 1920, height: 1080 };

/** The first of any kind, which may be the preview; and one that is drawn from the records. */
type Picture = 'any picture' | 'exact picture';

function markPictures(): void {
  const { prototype } = CanvasRenderingContext2D;
  const marks = { drawImage: ['any picture'], putImageData: ['any picture', 'exact picture'] };
  let stale: Element[] = [];
  for (const method of ['drawImage', 'putImageData'] as const) {
    prototype[method] = new Proxy(Reflect.get(prototype, method), {
      apply(draw, context: CanvasRenderingContext2D, args: unknown[]): void {
        Reflect.apply(draw, context, args);
        if (context.canvas.parentElement?.ariaLabel !== 'Thread lanes' || stale.includes(context.canvas)) return;
        // A task that is queued in an animation frame runs once that frame has been painted.
        requestAnimationFrame(() => setTimeout(() => marks[method].forEach((name) => performance.mark(name))));
      },
    }) as never;
  }
  const noteClick = (): void => {
    performance.mark('click');
    stale = [...document.querySelectorAll('canvas')];
  };
  addEventListener('click', noteClick, { capture: true });
  new PerformanceObserver((list) => {
    for (const { startTime, duration } of list.getEntries())
      performance.measure('long task', { start: startTime, duration });
  }).observe({ type: 'longtask' });
}

/** For a third of a second after a window opens, Chromium keeps a core busy with that window's own controls. */
export const letWindowSettle = (page: Page): Promise<void> => page.waitForTimeout(1500);

/** In a fresh browser profile, with nothing cached. */
export async function watchedPage(browser: Browser, deviceScaleFactor = 1): Promise<Page> {
  const page = await browser.newPage({ viewport: SCREEN, deviceScaleFactor });
  await page.addInitScript(markPictures);
  return page;
}

/** Waits for a picture on a canvas that is newer than the last click, and gives the milliseconds since that click, or since navigation. */
export async function timeTo(page: Page, picture: Picture): Promise<number> {
  const elapsed = await page.waitForFunction(
    (name) => {
      const from = performance.getEntriesByName('click').at(-1)?.startTime ?? 0;
      const mark = performance.getEntriesByName(name).find(({ startTime }) => startTime > from);
      return mark && mark.startTime - from;
    },
    picture,
    { polling: 100 },
  );
  return (await elapsed.jsonValue())!;
}

/** Zero if none reached the 50 ms from which browsers report them. */
export function longestTaskMs(page: Page): Promise<number> {
  return page.evaluate(() => Math.max(0, ...performance.getEntriesByName('long task').map(({ duration }) => duration)));
}
