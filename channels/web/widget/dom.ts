import { type Markup, parseMarkdown } from './markdown.js';

const SVG = 'http://www.w3.org/2000/svg';

const ICONS = {
  chat: 'M12 3.5a8.5 8.5 0 0 0-7.4 12.7L3.5 20.5l4.3-1.1A8.5 8.5 0 1 0 12 3.5zM8.5 10.5h7M8.5 14h4',
  down: 'm6 9.5 6 6 6-6',
  close: 'M6 6l12 12M18 6 6 18',
  send: 'M12 19V5M6 11l6-6 6 6',
  attach: 'm20 11.5-7.8 7.8a5 5 0 0 1-7-7l8-8.1a3.3 3.3 0 0 1 4.7 4.7l-8 8a1.7 1.7 0 0 1-2.4-2.3l7.3-7.3',
  file: 'M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5',
  pin: 'M12 21c4.5-4 7-7.5 7-11a7 7 0 0 0-14 0c0 3.5 2.5 7 7 11zM12 12a2 2 0 1 0 0-4 2 2 0 0 0 0 4z',
  forget: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  restart: 'M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5',
};

/** Makes a DOM element. Strings become text nodes: the widget parses no HTML, so it also runs under Trusted Types. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function icon(name: keyof typeof ICONS): SVGElement {
  const path = filled(document.createElementNS(SVG, 'path'), { d: ICONS[name] }, []);
  const attributes = { viewBox: '0 0 24 24', 'aria-hidden': 'true', class: `icon-${name}` };
  return filled(document.createElementNS(SVG, 'svg'), attributes, [path]);
}

export function button(
  attributes: Record<string, string>,
  press: () => void,
  ...children: (Node | string)[]
): HTMLButtonElement {
  const made = element('button', { type: 'button', ...attributes }, ...children);
  made.addEventListener('click', press);
  return made;
}

export function markdown(text: string): (Node | string)[] {
  return parseMarkdown(text).map(built);
}

/** Makes these the children, and leaves alone those that are in place, so that focus and selection stay. */
export function arrange(parent: Element, children: Element[]): void {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

function built(markup: Markup): Node | string {
  if (typeof markup === 'string') return markup;
  return filled(document.createElement(markup.tag), markup.attributes ?? {}, markup.children.map(built));
}

function filled<Made extends Element>(
  made: Made,
  attributes: Record<string, string>,
  children: (Node | string)[],
): Made {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children) made.append(child);
  return made;
}
