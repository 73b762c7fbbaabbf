import { contactInput } from '../../core/contacts/contact-input.js';
import { contactFilter, mergeInput } from '../../core/contacts/contacts.js';
import { contactImportOptions } from '../../core/contacts/import-rows.js';
import { contactListShape, contactShape } from '../../core/contacts/json.js';
import { importResult } from '../../core/imports/options.js';
import { queryOf, type Route, route } from './route.js';
import { EXPORT, importRoutes } from './spreadsheet-routes.js';

const path = '/api/tenants/:slug/contacts';
const params = { contact: "The contact's id, phone, email or whole name." };

export const CONTACT_ROUTES: Route[] = [
  {
    name: 'listContacts',
    summary: 'List or search contacts, newest first',
    method: 'GET',
    path,
    status: 200,
    query: {
      ...queryOf(contactFilter.pick({ search: true, tag: true }).shape),
      first: 'How many, up to 100. 20 if left out.',
      after: 'The next_cursor of the page before.',
    },
    response: contactListShape,
    handle: ({ use, caller, query }) =>
      use.contacts.listJson(caller, query, {
        first: query.first === undefined ? null : Number(query.first),
        after: query.after?.toString(),
      }),
  },
  route({
    name: 'createContact',
    summary: 'Add a person who has not written yet',
    method: 'POST',
    path,
    status: 201,
    body: contactInput,
    response: contactShape,
    handle: async ({ use: { contacts }, caller, body }) =>
      contacts.json(caller, await contacts.create(caller, body)),
  }),
  {
    name: 'getContact',
    summary: 'Read a contact',
    method: 'GET',
    path: `${path}/:contact`,
    status: 200,
    params,
    response: contactShape,
    handle: async ({ use: { contacts }, caller, param }) =>
      contacts.json(caller, await contacts.get(caller, param('contact'))),
  },
  route({
    name: 'updateContact',
    summary: 'Change a contact. What is left out stays, and null clears',
    method: 'PATCH',
    path: `${path}/:contact`,
    status: 200,
    params,
    body: contactInput,
    response: contactShape,
    handle: async ({ use: { contacts }, caller, param, body }) =>
      contacts.json(caller, await contacts.update(caller, param('contact'), body)),
  }),
  route({
    name: 'mergeContacts',
    summary: 'Make one contact of two. It cannot be undone',
    method: 'POST',
    path: `${path}/merge`,
    status: 200,
    body: mergeInput,
    response: contactShape,
    handle: async ({ use: { contacts }, caller, body }) =>
      contacts.json(caller, await contacts.merge(caller, body)),
  }),
  ...importRoutes({
    name: 'importContacts',
    summary: 'Import a CSV file or an .xlsx workbook as contacts. With any fault, nothing is saved',
    path: `${path}/import`,
    status: 200,
    options: contactImportOptions,
    response: importResult,
    handle: ({ use, caller, bytes, query }) => use.contactImport.run(caller, bytes, query),
    preview: ({ use, caller, bytes, query }) => use.contactImport.preview(caller, bytes, query),
  }),
  {
    ...EXPORT,
    name: 'exportContacts',
    summary: 'Download the contacts as a CSV file or a workbook that can be imported again',
    path: `${path}/export`,
    handle: ({ use, caller, query }) => use.contactExport.run(caller, query),
  },
];
