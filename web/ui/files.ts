import { toasts } from './toasts.svelte.ts';

const DOWNLOAD_START_MS = 60_000;

/** Saves what the page made, or what an address serves. */
export function download(content: Blob | URL, fileName = ''): void {
  const href = content instanceof Blob ? URL.createObjectURL(content) : content.href;
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  if (content instanceof Blob) setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}

export function pngOf(canvas: HTMLCanvasElement): Promise<Blob> {
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error('The picture is too large.')))),
  );
}

function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return copied;
}

export async function copyText(text: string, confirmation = 'Copied.'): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Over plain HTTP there is no navigator.clipboard.
    if (!copyByCommand(text)) return toasts.show('The browser would not copy.', { tone: 'danger' });
  }
  toasts.show(confirmation);
}
