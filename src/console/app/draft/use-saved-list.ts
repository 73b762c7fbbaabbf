import { useRef } from 'react';
import { t } from '../state/language.js';
import { moveItem } from '../ui/form.js';
import type { Config } from './config.js';
import { same } from './merge.js';
import type { Editor } from './use-editor.js';

/** Changes to one item of a list, each saved at once. */
interface SavedList<Item> {
  /** Replaces the item at `index`, or adds one if that is past the end. */
  put(index: number, item: Item): Promise<void>;
  remove(item: Item): Promise<void>;
  move(item: Item, by: number): Promise<void>;
}

/** Saves rules or checks one at a time. An item is found by its content, since others may have moved it. */
export function useSavedList<Field extends 'rules' | 'checks'>(
  editor: Editor,
  field: Field,
): SavedList<Config[Field][number]> {
  type Item = Config[Field][number];
  const warnedAbout = useRef<Item>(undefined);
  const change = (changed: (items: Item[]) => Item[]): Promise<void> =>
    editor.change((config) => ({ [field]: changed(config[field]) }));
  const indexIn = (items: Item[], item: Item): number =>
    items.includes(item) ? items.indexOf(item) : items.findIndex((other) => same(other, item));
  const gone = t(
    'Someone else has just changed or deleted this.',
    'Otra persona acaba de cambiar o eliminar esto.',
  );
  const found = (items: Item[], item: Item): number => {
    const index = indexIn(items, item);
    if (index < 0) throw new Error(gone);
    return index;
  };
  return {
    put: (index, item) =>
      change((items) => {
        const before = editor.agent.config[field][index];
        const at = before ? indexIn(items, before) : -1;
        if (at >= 0) return items.with(at, item);
        if (indexIn(items, item) >= 0) return items;
        if (!before) return [...items, item];
        if (warnedAbout.current === before) return items.toSpliced(index, 0, item);
        warnedAbout.current = before;
        const way = t(
          'Save again to add yours as well, ahead of theirs.',
          'Guarda de nuevo para añadir también lo tuyo, delante de lo suyo.',
        );
        throw new Error(`${gone} ${way}`);
      }),
    remove: (item) => change((items) => items.toSpliced(found(items, item), 1)),
    move: (item, by) =>
      change((items) => {
        const from = found(items, item);
        return moveItem(items, from, Math.max(0, from + by));
      }),
  };
}
