// What one booking with a side question costs at the `clinica` preset, with a scripted model that makes no call to
// spare. Tokens are the bytes of the requests and the replies, divided by 4. TURNO_MAIN names another build to measure.
import { inScope } from '../scope.mjs';
import { startTurno } from '../turno.mjs';
import { serveJson } from '../wire.mjs';

const TARGET = 5000;
const WEEK = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];
const TOMORROW = new Date(Date.now() + 86_400_000).toISOString().slice(0, 10);
const RESOURCE = 'Dra. Ana López';

/** The customer's messages. For each, the tool that a model would call if it is asked and has it, and its answer. */
const SCRIPT = [
  {
    says: 'hola, quería un turno para mañana a la tarde',
    call: ['query_available_slots', { from: `${TOMORROW}T15:00`, to: TOMORROW }],
    answer: 'Mañana tengo a las 15:00, 15:30, 16:00 y 16:30. ¿Cuál prefieres?',
  },
  {
    says: 'aceptan tarjeta de crédito?',
    call: ['search_knowledge', { query: 'tarjeta de crédito' }],
    answer: 'Sí, aceptamos tarjetas de crédito y de débito.',
  },
  { says: 'a las 16', answer: '¿A nombre de quién?' },
  { says: 'Marta Gómez', answer: 'Mañana a las 16:00 para Marta Gómez. ¿Lo confirmo?' },
  {
    says: 'sí',
    call: ['create_booking', { starts_at: `${TOMORROW}T16:00`, name: 'Marta Gómez' }],
    answer: 'Listo, tu cita es mañana a las 16:00.',
  },
];

function modelReply({ messages, tools = [] }, { call: [name, input] = [], answer }) {
  const toolNamed = (wanted) => tools.find((tool) => tool.function.name === wanted)?.function;
  const calling = (called, given) => ({
    content: null,
    tool_calls: [
      {
        id: `call_${messages.length}`,
        type: 'function',
        function: { name: called, arguments: JSON.stringify(given) },
      },
    ],
  });
  const since = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const hasCalled = since.some((message) => message.tool_calls?.[0].function.name === name);
  if (name && !hasCalled && toolNamed(name)) return calling(name, input);
  const exit = toolNamed('choose_exit')?.parameters.properties.exit.enum.find((way) => way.includes('book'));
  return name && !hasCalled && exit ? calling('choose_exit', { exit }) : { content: answer };
}

await inScope(async (scope) => {
  let line;
  const calls = [];
  const url = await serveJson(scope, (_head, body, respond) => {
    const message = { role: 'assistant', ...modelReply(JSON.parse(body), line) };
    calls.push(Buffer.byteLength(body) + Buffer.byteLength(JSON.stringify(message)));
    respond({ id: 'bench', model: 'bench', choices: [{ index: 0, message, finish_reason: 'stop' }] });
  });
  const { graphql } = await startTurno(scope, {
    OPENAI_BASE_URL: url,
    OPENAI_API_KEY: 'bench',
    TURNO_MODEL: 'bench',
  });
  await graphql(
    'mutation { installPreset(preset: "clinica", language: "es", timezone: "UTC") { __typename } }',
  );
  await graphql('mutation ($input: ResourceInput!) { createResource(input: $input) { id } }', {
    input: {
      name: RESOURCE,
      timezone: 'UTC',
      slotMinutes: 30,
      hours: WEEK.map((weekday) => ({ weekday, from: '09:00', to: '19:00' })),
    },
  });
  const records = {
    doctors: { name: RESOURCE, specialty: 'Odontología' },
    treatments: { name: 'Limpieza', price: 4500 },
  };
  for (const [entity, data] of Object.entries(records))
    await graphql(
      'mutation ($entity: ID!, $data: JSON!) { createRecord(entity: $entity, data: $data) { id } }',
      { entity, data },
    );
  await graphql('mutation ($input: DocumentInput!) { addDocument(input: $input) { id } }', {
    input: {
      title: 'Pagos',
      content: 'Aceptamos efectivo, transferencia y tarjetas de crédito y de débito.',
    },
  });

  for (line of SCRIPT) {
    const before = calls.length;
    const { runAgent } = await graphql(
      'mutation ($message: String!) { runAgent(agent: "clinica", message: $message, externalRef: "marta") { response } }',
      { message: line.says },
    );
    console.log(`> ${line.says}\n${runAgent.response}\n(${calls.length - before} model calls)\n`);
  }
  const { bookings } = await graphql('{ bookings { nodes { startsAt } } }');
  const booked = bookings.nodes.length === 1 && bookings.nodes[0].startsAt.startsWith(`${TOMORROW}T16:00`);
  const tokens = Math.round(calls.reduce((sum, bytes) => sum + bytes, 0) / 4);
  console.log(
    `${booked ? 'Booked' : 'NOT booked'}, with ${calls.length} model calls and ${tokens} tokens. The target is ${TARGET}.`,
  );
  if (!booked || tokens > TARGET) process.exitCode = 1;
});
