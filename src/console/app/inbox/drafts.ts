import { createStore, useStore } from '../state/store.js';

/** What is being written in one conversation. A reply and a note are kept apart, so that a note is never sent by mistake. */
export interface Draft {
  reply: string;
  note: string;
  isNote: boolean;
  files: { id: string; name: string }[];
}

const KEY = 'turno.console.drafts';
const BLANK: Draft = { reply: '', note: '', isNote: false, files: [] };
const DRAFTS = createStore<Record<string, Draft>>(JSON.parse(sessionStorage.getItem(KEY) ?? '{}'));

/** A conversation's draft, which lasts as long as the tab. A change still applies once the conversation is off screen. */
export function useDraft(id: string): [Draft, (change: (draft: Draft) => Partial<Draft>) => void] {
  const update = (change: (draft: Draft) => Partial<Draft>): void => {
    const { [id]: old = BLANK, ...others } = DRAFTS.get();
    const draft = { ...old, ...change(old) };
    const isBlank = !draft.reply && !draft.note && !draft.isNote && draft.files.length === 0;
    DRAFTS.set(isBlank ? others : { ...others, [id]: draft });
    sessionStorage.setItem(KEY, JSON.stringify(DRAFTS.get()));
  };
  return [useStore(DRAFTS)[id] ?? BLANK, update];
}
