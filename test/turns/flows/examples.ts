import { always, anywhere, flowOf, is, say, set, when } from '../../engine/flow/nodes.js';

/** For an agent with `schedules_enabled` and `handoff_enabled`. */
export const BOOKING = {
  entry_node_id: 'qualify',
  nodes: [
    {
      id: 'qualify',
      type: 'prompt',
      instructions: 'Find out what they need.',
      tools: [],
      collect: [{ name: 'reason', type: 'string', description: 'Why they want to come' }],
      edges: [
        {
          id: 'wants_booking',
          to: 'book',
          condition: { type: 'llm_decision', description: 'They want an appointment' },
        },
      ],
    },
    {
      id: 'book',
      type: 'prompt',
      instructions: 'Book a time.',
      tools: ['query_available_slots', 'create_booking'],
      edges: [
        {
          to: 'bye',
          priority: 10,
          condition: { type: 'tool_result', tool: 'create_booking', status: 'success' },
        },
      ],
    },
    { id: 'bye', type: 'say', text: 'See you on {{create_booking.label}}.' },
  ],
  global_nodes: [
    {
      id: 'person',
      type: 'tool',
      tool: 'handoff_to_human',
      arguments: {},
      global_condition: { type: 'llm_decision', description: 'They ask for a person' },
    },
  ],
};

export const MENU = flowOf(
  say('menu', [when('name', 'choice', 'eq', 'Order'), when('hours', 'choice', 'eq', 'Hours')], {
    text: 'What will it be?',
    buttons: ['Order', 'Hours'],
  }),
  say('hours', [], { text: 'Nine to five.' }),
  say('name', [when('keep', 'reply', 'exists')], { text: 'Your name?' }),
  set('keep', { name: '{{reply}}' }, [always('size')]),
  say('size', [when('done', 'choice', 'exists')], {
    text: 'Which size, {{name}}?',
    buttons: ['Small', 'Large'],
  }),
  say('done', [], { text: '{{choice}} for {{name}}.' }),
  anywhere(is('reply', 'eq', 'help'), say('help', [], { text: 'Press a button.' })),
);
