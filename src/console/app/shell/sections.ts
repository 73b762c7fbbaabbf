import type { ReactNode } from 'react';
import { InboxPage } from '../inbox/inbox-page.js';
import { t } from '../state/language.js';
import type { IconName } from '../ui/icon.js';

interface Section {
  id: string;
  name: string;
  icon: IconName;
  forOperators?: boolean;
  page(props: { route: string[] }): ReactNode;
}

/** The first that a key may see is where it lands. */
export function sections(): Section[] {
  return [{ id: 'inbox', name: t('Inbox', 'Bandeja'), icon: 'inbox', forOperators: true, page: InboxPage }];
}
