import { AGENT_ROUTES } from './agent-routes.js';
import { BOOKING_ROUTES } from './booking-routes.js';
import { CONTACT_ROUTES } from './contact-routes.js';
import { FILE_ROUTES } from './file-routes.js';
import { KNOWLEDGE_ROUTES } from './knowledge-routes.js';
import { MESSAGE_ROUTES } from './message-routes.js';
import { RECORD_ROUTES } from './record-routes.js';
import { REPORT_ROUTES } from './report-routes.js';
import type { Route } from './route.js';
import { SETUP_ROUTES } from './setup-routes.js';

/** The server and the OpenAPI document are both made from this list. */
export const ROUTES: Route[] = [
  ...AGENT_ROUTES,
  ...CONTACT_ROUTES,
  ...RECORD_ROUTES,
  ...BOOKING_ROUTES,
  ...KNOWLEDGE_ROUTES,
  ...FILE_ROUTES,
  ...MESSAGE_ROUTES,
  ...REPORT_ROUTES,
  ...SETUP_ROUTES,
];
