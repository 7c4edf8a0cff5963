/** Stroked paths on a 16-unit square. */
export const icons = {
  check: 'M3 8.5l3.2 3.2L13 4.5',
  close: 'M4 4l8 8M12 4l-8 8',
  copy: 'M5.5 5.5h8v8h-8zM2.5 10.5v-8h8',
  down: 'M4 6l4 4 4-4',
  download: 'M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10',
  edit: 'M2.5 13.5l.7-3.2 7.8-7.8 2.5 2.5-7.8 7.8z',
  flag: 'M4 14V2.5h8.5l-2 3 2 3H4',
  help: 'M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M6.2 6.4A1.85 1.85 0 118 8.2v.9M8 11.3v.1',
  image: 'M2 3h12v10H2zM2 11l3.5-3.5 3 3 2-2L14 12',
  left: 'M10 4L6 8l4 4',
  link: 'M6.5 9.5l3-3M7 4.5l1.2-1.2a3.1 3.1 0 014.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.1 3.1 0 01-4.5-4.5L4.5 7',
  moon: 'M13.5 9.5A5.8 5.8 0 016.5 2.5a5.8 5.8 0 107 7z',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  pin: 'M5 2.5h6M6 2.5v4L4 9.5h8l-2-3v-4M8 9.5V14',
  play: 'M4.5 3l8.5 5-8.5 5z',
  plus: 'M8 3v10M3 8h10',
  right: 'M6 4l4 4-4 4',
  sidebar: 'M2 3h12v10H2zM6 3v10',
  sliders: 'M2.5 5h11M2.5 11h11M10.5 3v4M5.5 9v4',
  sun: 'M8 5.2a2.8 2.8 0 100 5.6 2.8 2.8 0 000-5.6M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7',
  table: 'M2 3h12v10H2zM2 6.5h12M2 9.8h12M6.5 3v10',
  trash: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9',
  upload: 'M8 10.5v-8M4.5 6L8 2.5 11.5 6M3 13.5h10',
  warning: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1',
} as const;

export type IconName = keyof typeof icons;
