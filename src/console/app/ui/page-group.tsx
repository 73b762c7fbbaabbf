import type { ReactNode } from 'react';
import { Tabs } from './layout.js';

/** Pages that share one entry of the menu, under tabs. The first is shown when the address names none. */
export function PageGroup({
  base,
  route: [wanted = ''],
  pages,
}: {
  base: string;
  route: string[];
  pages: Record<string, [name: string, page: ReactNode]>;
}): ReactNode {
  const current = Object.hasOwn(pages, wanted) ? wanted : (Object.keys(pages)[0] ?? '');
  const tabs = Object.fromEntries(Object.entries(pages).map(([id, [name]]) => [id, name]));
  return (
    <>
      <div className="page page-tabs">
        <Tabs base={base} current={current} tabs={tabs} />
      </div>
      {pages[current]?.[1]}
    </>
  );
}
