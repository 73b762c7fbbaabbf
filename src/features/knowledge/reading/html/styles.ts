import { compile } from 'css-select';
import type { AnyNode, Element } from 'domhandler';
import { AtRule, type Container, parse, type Root, type Rule } from 'postcss';

/** The most rules that are tried on elements of one name, class or id. Later ones are passed over. */
const MAX_RULES_A_KEY = 200;
const PROPERTIES =
  /^(?:display|visibility|opacity|text-decoration(?:-line)?|vertical-align|font-size|font-weight|position|top|left|text-indent|clip)$/;

/** How an element looks, as far as that changes what its text means. */
export interface Look {
  hidden: boolean;
  struck: boolean;
  raised: boolean;
  small: boolean;
  bold: boolean;
  display: string | undefined;
}

interface Setting {
  matches(element: Element): boolean;
  property: string;
  value: string;
  weight: number;
}

// Linked style sheets are not fetched, so the classes that shops and CSS frameworks agree on stand in for them.
const classes = (names: string): RegExp => new RegExp(`(?:^|\\s)(?:${names})(?:\\s|$)`, 'i');
const HIDDEN = classes('hidden|hide|d-none|is-hidden|invisible');
const SHOWN_WHEN_WIDE = classes(
  '(?:sm|md|lg|xl):(?:block|flex|grid|inline|table)\\S*|d-(?:sm|md|lg|xl)-(?!none)\\S+',
);
const ONLY_READ_ALOUD = classes('sr-only|visually-?hidden|screen-reader-text|(?:a-)?offscreen');
const STRUCK = classes(
  '\\S*line-through|strike\\S*|tachado|(?:old|was|previous|compare(?:-at)?)[-_]?price|price[-_]+(?:old|was|before|compare)|precio[-_]?(?:anterior|antes|tachado)',
);
const CENTS =
  /(?:^|[\s_-])(?:cents|centavos|centimos|decimals?|decimales|sup|superscript)(?:\s|$)|price-fraction|fractional/i;

/** The page's own style rules, as they apply on a wide screen. */
export class Styles {
  /** By the id, class or name that an element needs in order to match. */
  private readonly settings = new Map<string, Setting[]>();
  private count = 0;

  add(css: string): void {
    parsed(css)?.walkRules((rule) => {
      if (appliesOnScreen(rule)) for (const selector of rule.selectors) this.addRule(rule, selector);
    });
  }

  lookOf(element: Element): Look {
    const { name, attribs } = element;
    const names = attribs.class ?? '';
    const style = this.styleOf(element);
    const { display, position, top = '' } = style;
    const size = style['font-size'] ?? '';
    const offScreen = [style.left, style['text-indent'], top].some((value) => /^-\d{3,}/.test(value ?? ''));
    const hiddenByName =
      'hidden' in attribs ||
      (name === 'dialog' && !('open' in attribs)) ||
      (HIDDEN.test(names) && !SHOWN_WHEN_WIDE.test(names));
    // An element with children may set no size only to close the gaps between them.
    const sizeless = /^0[a-z%]*$/.test(size) && element.children.every(({ type }) => type === 'text');
    return {
      display,
      hidden:
        (display ? display === 'none' : hiddenByName) ||
        /hidden|collapse/.test(style.visibility ?? '') ||
        /^rect\([01]/.test(style.clip ?? '') ||
        style.opacity === '0' ||
        sizeless ||
        offScreen ||
        ONLY_READ_ALOUD.test(names),
      struck:
        style['text-decoration']?.includes('line-through') ??
        (/^(?:del|s|strike)$/.test(name) || STRUCK.test(names) || attribs['data-a-strike'] === 'true'),
      raised: name === 'sup' || style['vertical-align'] === 'super',
      small:
        /^(?:small|sub)$/.test(name) ||
        CENTS.test(names) ||
        /small|^0?\.\d+r?em|^\d\d%/.test(size) ||
        /top/.test(style['vertical-align'] ?? '') ||
        (position === 'relative' && top.startsWith('-')),
      bold: /^(?:b|strong|h\d)$/.test(name) || /bold|[6-9]00/.test(style['font-weight'] ?? ''),
    };
  }

  private addRule(rule: Rule, selector: string): void {
    const last =
      selector
        .replace(/\([^()]*\)|\[[^[\]]*\]/g, '')
        .split(/[\s>+~]+/)
        .at(-1) ?? '';
    const key = /[#.][\w-]+(?![\w\\-])/.exec(last)?.[0] ?? /^\w+/.exec(last)?.[0].toLowerCase() ?? '*';
    const count = (pattern: RegExp): number => selector.match(pattern)?.length ?? 0;
    const specificity = count(/#/g) * 1e4 + count(/[.[:]/g) * 100 + count(/(?:^|[\s>+~])\w/g);
    const list = this.settings.get(key) ?? [];
    for (const { property, value, important } of declarationsOf(rule)) {
      const matches = list.length < MAX_RULES_A_KEY && matcherOf(selector);
      if (!matches) return;
      list.push({
        matches,
        property,
        value,
        weight: (Number(important) * 1e7 + specificity) * 1e7 + this.count++,
      });
      this.settings.set(key, list);
    }
  }

  private styleOf(element: Element): Record<string, string | undefined> {
    const { id, class: names = '', style } = element.attribs;
    const keys =
      this.count === 0 ? [] : ['*', element.name, `#${id}`, ...names.split(/\s+/).map((name) => `.${name}`)];
    const own = declarationsOf(style ? parsed(style) : undefined).map((declaration) => ({
      ...declaration,
      weight: (Number(declaration.important) * 1e7 + 1e6) * 1e7,
    }));
    const matched = keys
      .flatMap((key) => this.settings.get(key) ?? [])
      .filter(({ matches }) => matches(element));
    const settings = [...matched, ...own].sort((a, b) => a.weight - b.weight);
    return Object.fromEntries(settings.map(({ property, value }) => [property, value]));
  }
}

function parsed(css: string): Root | undefined {
  try {
    // Or a comment in the page could name a source map on this server's disk.
    return parse(css, { map: false });
  } catch {
    return undefined;
  }
}

function declarationsOf(
  block: Container | undefined,
): { property: string; value: string; important: boolean }[] {
  return (block?.nodes ?? []).flatMap((node) => {
    if (node.type !== 'decl' || !PROPERTIES.test(node.prop.toLowerCase())) return [];
    const property = node.prop.toLowerCase().replace(/-line$/, '');
    return { property, value: node.value.trim().toLowerCase(), important: Boolean(node.important) };
  });
}

function appliesOnScreen({ parent }: Rule | AtRule): boolean {
  if (!(parent instanceof AtRule)) return parent?.type === 'root';
  const fits =
    parent.name === 'media'
      ? !/print|max-width|width *<|prefers-/.test(parent.params)
      : /^(?:supports|layer)$/.test(parent.name);
  return fits && appliesOnScreen(parent);
}

/** None for a selector that picks no element, such as `::before`. */
function matcherOf(selector: string): Setting['matches'] | undefined {
  try {
    return compile<AnyNode, Element>(selector);
  } catch {
    return undefined;
  }
}
