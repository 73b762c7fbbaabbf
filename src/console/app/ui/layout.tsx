import { Fragment, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { t } from '../state/language.js';
import { Link } from '../state/router.js';
import { createStore, useStore } from '../state/store.js';
import { Button } from './button.js';

interface Section {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** How many things need the person, for the tab's title. */
export const TITLE_COUNT = createStore(0);

export function Page({ title, about, actions, children }: Section): ReactNode {
  const count = useStore(TITLE_COUNT);
  useEffect(() => {
    document.title = `${count > 0 ? `(${count}) ` : ''}${title} · Turno`;
  }, [title, count]);
  return (
    <div className="page">
      <header className="heading">
        <div className="grow">
          <h1>{title}</h1>
          {about && <p className="muted">{about}</p>}
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </div>
  );
}

export function Card({ title, about, actions, children }: Section): ReactNode {
  return (
    <section className="card stack">
      <div className="heading">
        <div className="grow">
          <h2>{title}</h2>
          {about && <p className="muted">{about}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export function Tabs({
  base,
  current,
  tabs,
}: {
  base: string;
  current: string;
  tabs: Record<string, string>;
}): ReactNode {
  const nav = useRef<HTMLElement>(null);
  // On a phone the row scrolls, and the current tab could be out of sight.
  useEffect(() => {
    const tab = nav.current?.querySelector(`[href$="/${CSS.escape(current)}"]`);
    tab?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [current]);
  return (
    <nav ref={nav} className="tabs" aria-label={t('Sections', 'Secciones')}>
      {Object.entries(tabs).map(([id, name]) => (
        <Link className="tab" key={id} to={`${base}/${id}`} current={id === current}>
          {name}
        </Link>
      ))}
    </nav>
  );
}

/** Renders a list with each item's index as its React key, for items that have no id. */
export function mapByIndex<Item>(items: Item[], show: (item: Item, index: number) => ReactNode): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: the items have no id
  return items.map((item, index) => <Fragment key={index}>{show(item, index)}</Fragment>);
}

export function Chips({ items }: { items: string[] }): ReactNode {
  return (
    items.length > 0 && (
      <div className="chips">
        {mapByIndex(items, (item) => (
          <span className="chip">{item}</span>
        ))}
      </div>
    )
  );
}

export function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  const id = useId();
  const [copied, setCopied] = useState<string>();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="row">
        <input
          id={id}
          className="mono grow"
          readOnly
          value={text}
          onFocus={(event) => event.target.select()}
        />
        {/* Browsers give a page the clipboard only over HTTPS, or on their own machine. */}
        {isSecureContext && (
          <Button
            icon={copied === text ? 'check' : 'copy'}
            onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}
          >
            {copied === text ? t('Copied', 'Copiado') : t('Copy', 'Copiar')}
          </Button>
        )}
      </div>
    </div>
  );
}

/** A `ref` callback that scrolls its element into view when it mounts. */
export function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
