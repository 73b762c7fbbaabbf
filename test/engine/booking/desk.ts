import { parseFlow } from '../../../src/core/agents/flow-input.js';
import { compileAgent } from '../../../src/engine/agent.js';
import { afterNotice, newFlowState } from '../../../src/engine/flow/state.js';
import { Trace } from '../../../src/engine/steps.js';
import { runTurn } from '../../../src/engine/turn.js';
import { stored } from '../flow/chat.js';

export const WRITES = ['create_booking', 'move_booking', 'cancel_booking'];
export const BOOKING_NODE = { id: 'booking', type: 'booking' };

/** A Wednesday. */
const NOW = new Date('2027-03-10T08:00Z');
const RESOURCES = ['Dra. López', 'Dr. Ruiz'];
const SLOTS = ['11', '12', '15', '16'].flatMap((date) =>
  ['09:00', '10:00', '16:00', '17:00'].flatMap((time) =>
    RESOURCES.map((resource) => ({
      resource,
      starts_at: `2027-03-${date}T${time}:00+00:00`,
      label: `${date}/3 ${time} ${resource}`,
    })),
  ),
);

/** A value as a jsonb column gives it back, which does not keep the order of its keys. */
const reordered = (value) =>
  JSON.parse(JSON.stringify(value), (_, part) =>
    part?.constructor === Object
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => a.length - b.length || a.localeCompare(b)))
      : part,
  );

/** The diary's tools over a list, for tests of the dialogue's logic that take thousands of turns. */
function diaryTools(bookings, waits) {
  const live = () => bookings.filter(({ status }) => status === 'confirmed');
  const isAt = (place) => (other) => other.starts_at === place.starts_at && other.resource === place.resource;
  const byId = (id) => bookings.find(({ booking_id }) => booking_id === id);
  const put = (booking, place) =>
    live().some(isAt(place)) ? 'slot_taken' : Object.assign(booking, SLOTS.find(isAt(place)));
  const service = (name) => ({
    name,
    aliases: [],
    minutes: 30,
    price: 5,
    price_label: '$5',
    resources: RESOURCES,
  });
  return {
    query_services: () => ({
      services: ['Consulta', 'Limpieza'].map(service),
      resources: RESOURCES.map((name) => ({ name, aliases: [], timezone: 'UTC' })),
    }),
    query_available_slots: ({ resource, from = '', to = '9', after = '', before = '9' }) => ({
      slots: SLOTS.filter((slot) => {
        const [day, time] = [slot.starts_at.slice(0, 10), slot.starts_at.slice(11, 16)];
        const fits = day >= from.slice(0, 10) && day <= to && time >= after && time < before;
        return fits && slot.resource === (resource ?? slot.resource) && !live().some(isAt(slot));
      }),
    }),
    query_bookings: ({ booking_id }) => ({
      bookings: booking_id ? [byId(booking_id)] : live().filter(({ theirs }) => !theirs),
    }),
    create_booking({ service, name, theirs, for_other: _, ...place }) {
      const made = put(
        { booking_id: `b${bookings.length}`, status: 'confirmed', service, name, theirs },
        place,
      );
      if (typeof made === 'object') bookings.push(made);
      return made;
    },
    move_booking: ({ booking_id, ...place }) => put(byId(booking_id), place),
    cancel_booking: ({ booking_id }) => Object.assign(byId(booking_id), { status: 'cancelled' }),
    confirm_booking: ({ booking_id }) => Object.assign(byId(booking_id), { attendance: 'confirmed' }),
    note_booking: ({ booking_id }) => byId(booking_id),
    join_waitlist: (wish) => ({ waitlist_id: `w${waits.push(wish)}` }),
    leave_waitlist: () => ({ left: 0 }),
    handoff_to_human: () => ({ handed_off: true }),
  };
}

/** One customer at a flow with a booking node. `model` gives the text of each of its answers. */
export function frontDesk({
  flow = { entry_node_id: 'booking', nodes: [BOOKING_NODE] },
  model = undefined,
  ...config
} = {}) {
  const bookings = [];
  const waits = [];
  const tools = diaryTools(bookings, waits);
  const agent = compileAgent(
    {
      system_prompt: '',
      rules: [],
      flow: parseFlow(stored(flow), Object.keys(tools)),
      fallback_mode: 'message',
      fallback_messages: {},
      max_steps: 10,
      handoff_enabled: true,
      knowledge_enabled: false,
      tools_scope: {},
      language: 'es',
      timezone: 'UTC',
      ...config,
    },
    null,
  );
  let state = newFlowState();
  let about: { kind: string; id: string } | undefined;
  const complete = async (request) => ({
    text: model(request),
    calls: [],
    tokens: { input: 1, output: 1 },
    model: 'm',
  });
  const ports = {
    model: async () =>
      model ? { model: { complete } } : { model: null, reason: { code: 'no_provider', message: '' } },
    history: async () => [],
    tools: async () => Object.keys(tools).map((name) => ({ name, description: name, parameters: {} })),
    background: async () => [],
    images: async () => [],
    async runTool(request) {
      const result = stored(tools[request.name](stored(request.input)));
      const done =
        typeof result === 'string'
          ? { ok: false, code: result, result: { error: result } }
          : { ok: true, result };
      return {
        type: 'tool',
        ...request,
        ...done,
        receipt: result.booking_id && `Receipt of ${request.name}: ${result.label}`,
        durationMs: 0,
      };
    },
    now: () => NOW,
    signal: new AbortController().signal,
  };
  async function send(text, references = {}) {
    const message = { text, language: null, attachments: [], about, ...references };
    const turn = {
      agent,
      agentName: 'Desk',
      contact: { name: null },
      message,
      flow: stored(state),
      replies: [],
      trace: new Trace(),
    };
    const outcome = await runTurn(turn, ports);
    state = reordered(turn.flow);
    about = undefined;
    const steps = turn.trace.steps.filter(({ name }) => WRITES.includes(name));
    return {
      ...outcome,
      state,
      writes: steps,
      text: outcome.replies.map(({ text }) => text).join('\n\n'),
      last: outcome.replies.at(-1),
    };
  }
  return {
    bookings,
    waits,
    send,
    async say(...texts) {
      let last;
      for (const text of texts) last = await send(text);
      return last;
    },
    add: (index, fields = {}) =>
      tools.create_booking({ ...SLOTS[index], service: 'Consulta', name: 'Eva Gil', ...fields }),
    moveFirst: (index) => tools.move_booking({ booking_id: 'b0', ...SLOTS[index] }),
    remind({ booking_id }) {
      state = afterNotice(state, 0);
      about = { kind: 'booking', id: booking_id };
    },
  };
}
