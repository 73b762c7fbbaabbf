import { type AnyNode, type Document, type Element, isTag, isText } from 'domhandler';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { refusal } from '../../../../platform/errors.js';
import { MAX_DEPTH, MAX_ELEMENTS } from '../../limits.js';
import { Styles } from './styles.js';

/** A parsed page, with what is known of it as a whole. */
export interface Page {
  document: Document;
  title: string | undefined;
  styles: Styles;
  /** By the id of a part, the button or link that unfolds it. */
  controls: Map<string, Element>;
}

/** Parses a page as a browser does, and stops as soon as it is past a limit. */
export function parsePage(html: string): Page {
  const elements: Element[] = [];
  let depth = 0;
  const treeAdapter: typeof adapter = {
    ...adapter,
    createElement(...args) {
      const element = adapter.createElement(...args);
      if (elements.push(element) <= MAX_ELEMENTS) return element;
      const text = 'The page has over {maximum} elements. Split it into several.';
      throw refusal('too_large', 'too_many_elements', text, { maximum: MAX_ELEMENTS });
    },
    onItemPush() {
      if (++depth > MAX_DEPTH)
        throw refusal(
          'too_large',
          'document_too_deep',
          'The document is nested too deeply to read. Add it as plain text.',
        );
    },
    onItemPop: () => void depth--,
  };
  const page: Page = {
    document: parse(html, { treeAdapter }),
    title: undefined,
    styles: new Styles(),
    controls: new Map(),
  };
  for (const element of elements) {
    const { name, attribs, namespace } = element;
    if (name === 'title' && namespace?.endsWith('xhtml')) page.title ??= wordsIn(element);
    if (name === 'style' && attribs.media !== 'print') page.styles.add(wordsIn(element));
    const tab = (attribs['data-bs-toggle'] ?? attribs['data-toggle']) && attribs.href;
    const targets = attribs['aria-controls'] ?? attribs['data-bs-target'] ?? attribs['data-target'] ?? tab;
    for (const id of targets ? targets.split(' ') : []) page.controls.set(id.replace(/^#/, ''), element);
  }
  return page;
}

/** All the text in a node, however it is set. */
export function wordsIn(node: AnyNode): string {
  if (isText(node)) return node.data;
  return isTag(node) ? node.children.map(wordsIn).join('') : '';
}

/** How a node's text starts. It looks no further, since every element of a deep page may ask. */
export function startOf(node: AnyNode): string {
  let text = '';
  const waiting = [node];
  for (let steps = 0; steps < 30 && text.length < 40; steps++) {
    const next = waiting.shift();
    if (next && isText(next)) text += next.data.slice(0, 200).replace(/\s+/g, ' ');
    else if (next && isTag(next)) waiting.unshift(...next.children.slice(0, 10));
  }
  return text.slice(0, 40);
}

const namesOf = ({ attribs }: Element): string => `${attribs.class ?? ''} ${attribs.id ?? ''}`;
const FOLDS =
  /accordion|acordeon|faq|answer|respuesta|collaps|tab-?(?:pane|content)|toggle|carousel|slide|\baos|fade|reveal|animat/i;

/** Whether a hidden element is one that a visitor opens or scrolls to, as an answer under its question is. */
export function isFolded(element: Element, { controls }: Page): boolean {
  const { attribs, parent, name } = element;
  if (
    attribs.hidden === 'until-found' ||
    attribs.role === 'tabpanel' ||
    'data-aos' in attribs ||
    name === 'body'
  )
    return true;
  if (controls.has(attribs.id ?? ' ') || FOLDS.test(namesOf(element))) return true;
  return (
    name !== 'span' && parent !== null && isTag(parent) && /accordion|acordeon|faq/i.test(namesOf(parent))
  );
}

/** Whether an element is a site's menu. A restaurant's is a "menu" too, but is no list of bare links. */
export function isMenu(element: Element, inMargin: boolean): boolean {
  const { name, attribs, children } = element;
  if (name === 'nav' || /^(?:navigation|menu|menubar)$/.test(attribs.role ?? '')) return true;
  if (!(/menu|nav|breadcrumb/i.test(namesOf(element)) || (inMargin && name === 'ul'))) return false;
  const outsideLinks = (node: AnyNode): boolean =>
    isText(node)
      ? node.data.trim().length > 1
      : isTag(node) && node.name !== 'a' && node.children.some(outsideLinks);
  return name !== 'a' && children.length > 1 && !children.some(outsideLinks);
}

export function isCookieNotice(element: Element): boolean {
  return (
    !/^(?:html|body|main)$/.test(element.name) &&
    /cookies?[-_]?(?:banner|bar|consent|law|notice|popup)/i.test(namesOf(element))
  );
}
