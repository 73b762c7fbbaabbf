export const INSTALL = `mutation ($preset: ID!, $language: String, $timezone: String) {
  installPreset(preset: $preset, language: $language, timezone: $timezone) {
    agent { id slug } entities { slug } reused } }`;

export const FROM_TEMPLATE = `mutation ($template: ID!, $language: String) {
  createAgentFromTemplate(template: $template, name: "Mi negocio", language: $language) { id slug } }`;

export const TEMPLATES = ['soporte', 'citas', 'ventas'];
export const PRESETS = ['taller', 'clinica', 'tienda'];

/** A customer's side of one conversation. Each message gives the run, with the last reply's `buttons`. */
export function customer(admin, agent, external_ref = 'ana') {
  return async (...messages) => {
    let run;
    for (const message of messages) run = await admin.run(agent, message, { external_ref });
    return { ...run, buttons: run.replies.at(-1)?.buttons ?? [] };
  };
}

/** A new tenant with a template's agent or a preset. */
export async function tenantWith(world, id, language = 'es') {
  const admin = await world.root.newTenant();
  const agent = TEMPLATES.includes(id)
    ? (await admin.graphql(FROM_TEMPLATE, { template: id, language })).createAgentFromTemplate
    : (await admin.graphql(INSTALL, { preset: id, language })).installPreset.agent;
  return { admin, agent, say: customer(admin, agent) };
}

export async function recordsOf(admin, entity) {
  const query = 'query ($entity: ID!) { records(entity: $entity, first: 50) { nodes { id data } } }';
  return (await admin.graphql(query, { entity })).records.nodes.map(({ id, data }) => ({ id, ...data }));
}

export async function addRecord(admin, entity, data) {
  const query = 'mutation ($entity: ID!, $data: JSON!) { createRecord(entity: $entity, data: $data) { id } }';
  return (await admin.graphql(query, { entity, data })).createRecord;
}

export const call = (name, input = {}) => ({ calls: [{ name, arguments: input }] });
