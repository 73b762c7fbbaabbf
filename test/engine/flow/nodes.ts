// Short ways to write a flow.

export const always = (to) => ({ to, condition: { type: 'always' } });
export const is = (name, operator, value?) => ({ type: 'variable', name, operator, value });
export const when = (to, name, operator, value?, priority?) => ({
  to,
  priority,
  condition: is(name, operator, value),
});
export const decision = (description) => ({ type: 'llm_decision', description });
export const picked = (to, id?) => ({ id, to, condition: decision(`They want ${to}`) });
export const onResult = (to, fields = {}) => ({ to, condition: { type: 'tool_result', ...fields } });

export const say = (id, edges = [], fields = {}) => ({ id, type: 'say', text: id, edges, ...fields });
export const ask = (id, expects, edges = [], fields = {}) => ({
  ...say(id, edges, fields),
  type: 'ask',
  variable: id,
  expects,
});
export const stage = (id, edges = [], fields = {}) => ({
  id,
  type: 'prompt',
  instructions: `Stage ${id}.`,
  edges,
  ...fields,
});
export const tool = (id, name, input = {}, edges = []) => ({
  id,
  type: 'tool',
  tool: name,
  arguments: input,
  edges,
});
export const set = (id, variables, edges = []) => ({ id, type: 'set_variables', variables, edges });
export const anywhere = (condition, node) => ({ ...node, global_condition: condition });

/** The first node is the entry. */
export const flowOf = (...all) => ({
  entry_node_id: all[0].id,
  nodes: all.filter((node) => !node.global_condition),
  global_nodes: all.filter((node) => node.global_condition),
});

export const call = (name, input = {}) => ({ name, arguments: input });
export const calls = (...made) => ({ calls: made });
export const exit = (name) => call('choose_exit', { exit: name });
