import type { ReactNode } from 'react';

const PATHS = {
  home: 'M4 11l8-7 8 7v9h-5v-6H9v6H4z',
  inbox: 'M4 13l2-8h12l2 8v6H4zM4 13h5l1 2h4l1-2h5',
  agent: 'M5 8h14v11H5zM12 8V4M9 12v2M15 12v2M2 12v3M22 12v3',
  calendar: 'M4 6h16v14H4zM4 10h16M8 3v4M16 3v4',
  table: 'M4 5h16v14H4zM4 10h16M10 10v9',
  book: 'M12 6c-2-2-6-2-9-1v13c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v13',
  chat: 'M4 5h16v11H10l-4 4v-4H4z',
  plug: 'M9 3v5M15 3v5M6 8h12v4a6 6 0 01-12 0zM12 18v3',
  spark: 'M12 3l2.2 6.8L21 12l-6.8 2.2L12 21l-2.2-6.8L3 12l6.8-2.2z',
  chart: 'M5 20v-8M12 20V4M19 20V9',
  key: 'M8 11a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM11.5 12.5L20 4M16 8l3 3',
  person: 'M12 4a4 4 0 100 8 4 4 0 000-8zM4 20c1-6 15-6 16 0',
  group: 'M9 6a3 3 0 100 6 3 3 0 000-6zM3 19c1-5 11-5 12 0M16 6a3 3 0 010 6M18 15c2 1 3 2 3 4',
  clip: 'M17 8v8a5 5 0 01-10 0V7a3.3 3.3 0 016.6 0v9a1.6 1.6 0 01-3.2 0V8',
  bookmark: 'M7 4h10v16l-5-4-5 4z',
  copy: 'M9 9h11v11H9zM15 9V4H4v11h5',
  globe: 'M12 3a9 9 0 100 18 9 9 0 000-18zM3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18',
  phone: 'M7 3h10v18H7zM11 18h2',
  heart: 'M12 20l-7-7a4.5 4.5 0 017-6 4.5 4.5 0 017 6z',
  car: 'M3 17v-5l3-6h12l3 6v5zM3 12h18M7 17v2M17 17v2',
  bag: 'M5 8h14l1 12H4zM9 11V7a3 3 0 016 0v4',
  plus: 'M12 5v14M5 12h14',
  close: 'M6 6l12 12M18 6L6 18',
  check: 'M5 13l4 4L19 7',
  edit: 'M4 20l1-4L16 5l3 3L8 19z',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  up: 'M6 15l6-6 6 6',
  down: 'M6 9l6 6 6-6',
  left: 'M15 6l-6 6 6 6',
  right: 'M9 6l6 6-6 6',
  send: 'M4 4l17 8-17 8 3-8zM7 12h7',
  menu: 'M4 7h16M4 12h16M4 17h16',
  alert: 'M12 4l9 16H3zM12 10v4M12 17v.1',
  fork: 'M12 4v7M12 11l-6 4v5M12 11l6 4v5',
  undo: 'M8 5L4 9l4 4M4 9h11a5 5 0 010 10h-4',
  upload: 'M12 16V4M7 9l5-5 5 5M4 20h16',
  download: 'M12 4v12M7 11l5 5 5-5M4 20h16',
};
export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconTile({ name }: { name: IconName }): ReactNode {
  return (
    <span className="icon-tile">
      <Icon name={name} />
    </span>
  );
}
