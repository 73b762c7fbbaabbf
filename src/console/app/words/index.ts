import { fillParams, type Problem } from '../../../sdk/problem.js';
import { LANGUAGE } from '../state/language.js';
import { ACCESS } from './access.js';
import { AGENTS } from './agents.js';
import { BOOKINGS } from './bookings.js';
import { BROADCASTS } from './broadcasts.js';
import { BUSINESS_RULES } from './business-rules.js';
import { CALENDARS } from './calendars.js';
import { CHANNELS } from './channels.js';
import { CHECKS } from './checks.js';
import { CONTACTS } from './contacts.js';
import { FILES } from './files.js';
import { FLOWS } from './flows.js';
import { GENERAL } from './general.js';
import { HTTP_TOOLS } from './http-tools.js';
import { IMPORTS } from './imports.js';
import { INTEGRATIONS } from './integrations.js';
import { KNOWLEDGE } from './knowledge.js';
import { MESSAGES } from './messages.js';
import { RECORDS } from './records.js';
import { REPORTS } from './reports.js';
import { SETUP } from './setup.js';
import type { Words } from './words.js';

const WORDS: Words = {
  ...GENERAL,
  ...ACCESS,
  ...AGENTS,
  ...BOOKINGS,
  ...BROADCASTS,
  ...BUSINESS_RULES,
  ...CALENDARS,
  ...CHANNELS,
  ...CHECKS,
  ...CONTACTS,
  ...FILES,
  ...FLOWS,
  ...IMPORTS,
  ...HTTP_TOOLS,
  ...INTEGRATIONS,
  ...KNOWLEDGE,
  ...MESSAGES,
  ...RECORDS,
  ...REPORTS,
  ...SETUP,
};

/** A problem as a query gives it: select `{ code params message }`. GraphQL cannot type the params. */
export type ReportedProblem = Omit<Problem, 'params'> & { params: unknown };

/** A problem in the chosen language, or the gateway's English message if the console has no words for its code. */
export function problemText({ code, params, message }: ReportedProblem): string {
  const template = WORDS[code]?.[LANGUAGE.get() === 'es' ? 1 : 0];
  if (!template) return message;
  const values = Object(params);
  return fillParams(typeof template === 'string' ? template : template(values), values);
}
