import type { ReactNode } from 'react';
import { Icon } from '../ui/icon.js';

export function SetupStep({
  number,
  done,
  title,
  about,
  children,
}: {
  number: number;
  done: boolean;
  title: string;
  about: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <section className={`card step ${done ? 'done' : ''}`}>
      <span className="icon-tile">{done ? <Icon name="check" /> : number}</span>
      <div className="grow stack">
        <div>
          <h2>{title}</h2>
          <p className="muted">{about}</p>
        </div>
        {children}
      </div>
    </section>
  );
}
