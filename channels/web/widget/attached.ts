import { element, icon } from './dom.js';
import type { EntryFile, Place } from './protocol.js';
import type { Texts } from './texts.js';

const NEW_TAB = { target: '_blank', rel: 'noopener noreferrer' };

function card(href: string, mark: SVGElement, title: string, detail: string): Element {
  const words = element('span', { dir: 'auto' }, element('b', {}, title), element('small', {}, detail));
  return element('a', { class: 'card', href, ...NEW_TAB }, mark, words);
}

/** An image, a player, or a card to download. `root` is the gateway's address. */
export function fileView({ name, kind, size, path }: EntryFile, root: string, language: string): Element {
  const url = new URL(path, root).href;
  const [unit, amount] = size < 1e6 ? ['kilobyte', Math.ceil(size / 1e3)] : ['megabyte', size / 1e6];
  const weight = amount.toLocaleString(language, { style: 'unit', unit, maximumFractionDigits: 1 });
  const download = card(url, icon('file'), name, weight);
  if (kind !== 'image' && kind !== 'audio') return download;

  const media =
    kind === 'image'
      ? element('img', { src: url, alt: name })
      : element('audio', { src: url, controls: '', preload: 'none', 'aria-label': name });
  const view = kind === 'image' ? element('a', { class: 'photo', href: url, ...NEW_TAB }, media) : media;
  // The file may be damaged, or the site's Content-Security-Policy may not let it load.
  media.addEventListener('error', () => view.replaceWith(download));
  return view;
}

/** A link and no map, so that nothing is loaded from a third party until the visitor asks. */
export function placeView({ latitude, longitude, name, address }: Place, texts: Texts): Element {
  const href = `https://www.google.com/maps/search/?api=1&query=${latitude}%2C${longitude}`;
  return card(href, icon('pin'), name ?? texts.location, address ?? texts.openMap);
}
