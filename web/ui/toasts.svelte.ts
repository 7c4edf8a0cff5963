import { messageOf } from '../../shared/base/errors.ts';

export interface Toast {
  message: string;
  tone?: 'danger';
  /** A button, such as Undo. */
  action?: { label: string; run: () => unknown };
}

const LIFE_MS = { plain: 4000, withAction: 12_000 };
const MAX_SHOWN = 4;

class Toasts {
  shown = $state.raw<Toast[]>([]);

  show(message: string, options: Omit<Toast, 'message'> = {}): void {
    const toast = { message, ...options };
    this.shown = [...this.shown, toast].slice(-MAX_SHOWN);
    // An error stays until it has been read.
    if (toast.tone !== 'danger')
      setTimeout(() => this.dismiss(toast), toast.action ? LIFE_MS.withAction : LIFE_MS.plain);
  }

  dismiss(toast: Toast): void {
    this.shown = this.shown.filter((other) => other !== toast);
  }
}

export const toasts = new Toasts();

/** For work that has no place of its own to show a failure. Gives undefined if there was one. */
export async function orToast<Result>(work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    toasts.show(messageOf(error), { tone: 'danger' });
    return undefined;
  }
}
