// Dates in the reader's own locale. They are given as milliseconds or as ISO text.

export const formatDay = (date: number | string): string =>
  new Date(date).toLocaleDateString(undefined, { dateStyle: 'medium' });

export const formatMoment = (date: number | string): string =>
  new Date(date).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
