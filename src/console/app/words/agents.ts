import type { Words } from './words.js';

const RULES: Words = {
  bad_pattern: [
    'needs from 1 to 100 texts, none of them blank',
    'necesita de 1 a 100 textos, ninguno en blanco',
  ],
  tool_not_allowed: [
    'the agent may not use “{tool}”: allow it in Settings, and save the draft',
    'el agente no puede usar «{tool}»: permítelo en Ajustes y guarda el borrador',
  ],
  unknown_intent: [null, 'el agente no tiene la intención «{name}»'],
  last_example: [
    null,
    'dejaría sin ejemplos la intención «{name}»; antes dale otro, o elimínala junto con lo que la usa',
  ],
  examples_too_long: [null, 'admite como máximo {maximum} caracteres de ejemplos en total'],
  too_many_regexes: [
    'can have at most {maximum} patterns in all',
    'admite como máximo {maximum} patrones en total',
  ],
  regex_invalid: [
    'is not a valid pattern ({cause})',
    'no es un patrón válido: revisa sus paréntesis, corchetes y barras, o usa «contiene»',
  ],
  regex_too_complex: [
    'is too complex: use smaller repeats, or several rules',
    'es demasiado complejo: usa menos repeticiones, o varias reglas',
  ],
  regex_lookahead: [null, 'un patrón no puede mirar hacia delante: usa una regla «contiene»'],
  regex_lookbehind: [null, 'un patrón no puede mirar hacia atrás: usa una regla «contiene»'],
  regex_backreference: [null, 'un patrón no puede repetir un grupo anterior: escribe el texto entero'],
};

/** The reasons of a run whose English adds no detail. The others quote their cause, and are shown as they are. */
const RUNS: Words = {
  max_steps: [null, 'Se agotaron los pasos sin llegar a una respuesta.'],
  no_answer: [null, 'El agente dijo que no sabe la respuesta.'],
  false_booking: [null, 'Retenida: dice que algo se reservó o se guardó, y no es así.'],
  false_move: [null, 'Retenida: dice que algo se cambió, y no es así.'],
  false_cancellation: [null, 'Retenida: dice que algo se canceló, y no es así.'],
  invented_price: [
    null,
    'Retenida: el precio «{price}» no está en las instrucciones, en una herramienta ni en un mensaje anterior.',
  ],
  only_proposed: [null, 'No se hizo: es una propuesta, que necesita el sí del cliente.'],
  reply_held: [
    null,
    'El modelo dijo dos veces algo que no es cierto, y el cliente recibió las palabras de Turno.',
  ],
  throttled: [null, 'El cliente envió demasiados mensajes seguidos, y se le avisó.'],
  set_aside: [null, 'El servidor se detuvo cada vez que intentó responder a este mensaje.'],
};

const PRESETS: Words = {
  preset_agent_exists: [
    'Nothing was installed: you have a different agent “{agent}” ({language}, {timezone}).',
    'No se instaló nada: ya tienes un agente «{agent}» distinto ({language}, {timezone}).',
  ],
  preset_slug_differs: [null, 'tiene el identificador «{actual}», y el kit necesita «{expected}»'],
  preset_source_differs: [
    'holds another kind of data than the preset needs',
    'guarda otro tipo de datos que el que necesita el kit',
  ],
  preset_access_differs: [
    'is not visible to the people that the preset needs',
    'no es visible para quienes necesita el kit',
  ],
  preset_field_missing: [null, 'no tiene un campo «{key}» del tipo que necesita el kit'],
  preset_relation_differs: [null, 'tiene un campo «{key}» que no apunta a «{target}»'],
  preset_field_open: [null, 'deja que los clientes cambien «{key}»'],
  preset_field_closed: [null, 'no deja que los clientes cambien «{key}»'],
  preset_field_required: [null, 'exige «{key}», que el agente no pregunta'],
};

/** Agents, with their versions, rules and runs, and presets. */
export const AGENTS: Words = {
  ...RULES,
  ...RUNS,
  ...PRESETS,
  stale_version: [
    'Someone else saved this agent meanwhile. Load their version first.',
    'Otra persona guardó este agente mientras tanto. Carga antes su versión.',
  ],
  published_meanwhile: [
    'Someone published version {current} meanwhile. Close this, and look at it first.',
    'Otra persona publicó la versión {current} mientras tanto. Cierra esto y revísala antes.',
  ],
  renamed_meanwhile: [
    'Someone else renamed this agent to “{name}” meanwhile. Load their version first.',
    'Otra persona cambió el nombre de este agente a «{name}» mientras tanto. Carga antes su versión.',
  ],
  unknown_version: ['Version {version} is no longer kept.', 'La versión {version} ya no se conserva.'],
  unknown_provider: [null, 'no existe el proveedor «{name}»'],
  unknown_prompt_template: [
    'there are no shared instructions “{name}”',
    'no existen las instrucciones compartidas «{name}»',
  ],
  prompt_value_missing: [
    'the shared instructions need “{field}”',
    'las instrucciones compartidas necesitan «{field}»',
  ],
  prompt_too_long: [
    'they make the instructions longer than {maximum} characters',
    'con ellos las instrucciones superan los {maximum} caracteres',
  ],
  used_by_agents: [null, 'Estos agentes usan «{name}»: {agents}. Cámbialos y publícalos antes.'],
};
