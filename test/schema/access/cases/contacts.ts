import { cases } from '../table.js';

export default cases({
  async fixtures(admin) {
    const { ana, bea, twin } = await admin.graphql(`mutation {
      ana: createContact(input: { name: "Ana", phone: "+52 55 1234 5678", tags: ["vip"] }) { id }
      bea: createContact(input: { name: "Bea" }) { id }
      twin: createContact(input: { name: "Ana María", email: "ana@example.com" }) { id }
    }`);
    await admin.graphql(`mutation { mergeContacts(keep: "${ana.id}", merge: "${twin.id}") { id } }`);
    return { ana: ana.id, bea: bea.id };
  },
  rows: {
    'GET /api/tenants/{slug}/contacts': {
      role: 'operator',
      namesNothing: true,
      call: () => ({ query: { search: 'ana' } }),
    },
    'POST /api/tenants/{slug}/contacts': {
      role: 'operator',
      namesNothing: true,
      call: () => ({ body: { name: 'Eva' } }),
    },
    'GET /api/tenants/{slug}/contacts/{contact}': {
      role: 'operator',
      call: ({ ana }) => ({ params: { contact: ana } }),
    },
    'PATCH /api/tenants/{slug}/contacts/{contact}': {
      role: 'operator',
      call: ({ ana }) => ({ params: { contact: ana }, body: { notes: 'Late' } }),
    },
    'POST /api/tenants/{slug}/contacts/merge': {
      role: 'operator',
      call: ({ ana, bea }) => ({ body: { keep: ana, merge: bea } }),
    },
    'POST /api/tenants/{slug}/contacts/import': {
      role: 'operator',
      namesNothing: true,
      call: () => ({ body: 'name,phone\nEva,+525512345678\n' }),
    },
    'POST /api/tenants/{slug}/contacts/import/preview': {
      role: 'operator',
      namesNothing: true,
      call: () => ({ body: 'name,phone\nEva,+525512345678\n' }),
    },
    'GET /api/tenants/{slug}/contacts/export': { role: 'operator', namesNothing: true, call: () => ({}) },
    'Mutation.createContact': {
      role: 'operator',
      namesNothing: true,
      call: () => 'mutation { createContact(input: { name: "Eva" }) { id } }',
    },
    'Mutation.updateContact': {
      role: 'operator',
      call: ({ ana }) => `mutation { updateContact(contact: "${ana}", input: { notes: "Late" }) { notes } }`,
    },
    'Mutation.mergeContacts': {
      role: 'operator',
      call: ({ ana, bea }) => `mutation { mergeContacts(keep: "${ana}", merge: "${bea}") { name } }`,
    },
  },
  open: {
    operator: {
      Contact: 'phone otherPhones email tags notes identities',
      Identity: 'externalType sender name',
      Tenant: 'country',
    },
  },
});
