import type { MigrationObject } from '@mikro-orm/postgresql';
import { Spine } from './0001-spine.js';
import { Admin } from './0002-admin.js';
import { Scheduling } from './0003-scheduling.js';
import { Records } from './0004-records.js';
import { Knowledge } from './0005-knowledge.js';
import { Memory } from './0006-memory.js';
import { Handoff } from './0007-handoff.js';
import { Integrations } from './0008-integrations.js';
import { Web } from './0009-web.js';
import { Stalls } from './0010-stalls.js';
import { Reminders } from './0011-reminders.js';
import { Problems } from './0012-problems.js';
import { Events } from './0013-events.js';
import { Contacts } from './0014-contacts.js';
import { Messages } from './0015-messages.js';
import { Files } from './0016-files.js';
import { Diary } from './0017-diary.js';
import { Calendars } from './0018-calendars.js';
import { Understanding } from './0019-understanding.js';
import { Logins } from './0020-logins.js';
import { Alerts } from './0023-alerts.js';

/** In order. A released migration is never edited or renamed. */
export const migrations: MigrationObject[] = [
  { name: '0001-spine', class: Spine },
  { name: '0002-admin', class: Admin },
  { name: '0003-scheduling', class: Scheduling },
  { name: '0004-records', class: Records },
  { name: '0005-knowledge', class: Knowledge },
  { name: '0006-memory', class: Memory },
  { name: '0007-handoff', class: Handoff },
  { name: '0008-integrations', class: Integrations },
  { name: '0009-web', class: Web },
  { name: '0010-stalls', class: Stalls },
  { name: '0011-reminders', class: Reminders },
  { name: '0012-problems', class: Problems },
  { name: '0013-events', class: Events },
  { name: '0014-contacts', class: Contacts },
  { name: '0015-messages', class: Messages },
  { name: '0016-files', class: Files },
  { name: '0017-diary', class: Diary },
  { name: '0018-calendars', class: Calendars },
  { name: '0019-understanding', class: Understanding },
  { name: '0020-logins', class: Logins },
  { name: '0023-alerts', class: Alerts },
];
