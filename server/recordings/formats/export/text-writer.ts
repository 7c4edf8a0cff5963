import { closeSync, openSync, writeFileSync } from 'node:fs';

/** Few enough that the pieces are still young, and so cheap, when they become garbage. */
const BUFFER_CHARACTERS = 2 ** 16;

/** Writes a text file piece by piece, in memory that does not grow with it. */
export function writeText(file: string, produce: (write: (text: string) => void) => void): void {
  const fd = openSync(file, 'w');
  try {
    let buffered = '';
    produce((text) => {
      buffered += text;
      if (buffered.length < BUFFER_CHARACTERS) return;
      writeFileSync(fd, buffered);
      buffered = '';
    });
    writeFileSync(fd, buffered);
  } finally {
    closeSync(fd);
  }
}
