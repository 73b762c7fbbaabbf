import type { Words } from './words.js';

/** What the canvas shows on a node or an edge. */
const FAULTS: Words = {
  node_unreachable: [
    'it is unreachable: connect another node to it',
    'no se llega a este nodo: conecta otro con él',
  ],
  unknown_node: [null, 'no existe el nodo «{node}»'],
  entry_is_global: [
    'the flow cannot start at “{node}”, a global node',
    'el flujo no puede empezar en «{node}», un nodo global',
  ],
  duplicate_node_id: ['another node is also “{node}”', 'otro nodo también es «{node}»'],
  duplicate_edge_id: [null, 'otra salida de este nodo también es «{id}»'],
  duplicate_exit: [null, 'el modelo ya tiene una salida «{name}» que va a otro sitio'],
  bad_node_id: [null, 'no puede empezar por $'],
  bad_variable_name: [null, 'debe ser una sola palabra sin puntos, como «nombre»'],
  bad_buttons: [null, 'admite hasta {maximum} botones, o una sola variable'],
  reserved_variable: [null, 'no se puede usar «{name}»: elige otro nombre'],
  choice_without_buttons: [null, 'una pregunta que espera una opción necesita botones'],
  booking_needs_diary: [
    'turn on bookings in the agent’s settings',
    'activa las citas en los ajustes del agente',
  ],
  text_lacks_field: [null, 'debe incluir {placeholder}, para que el cliente lo lea entero'],
  collected_twice: [null, '«{name}» se pide dos veces'],
  always_from_stage: [
    'a stage cannot have an “otherwise” edge, which would end it after one answer',
    'una etapa no puede tener una salida «en otro caso», que la terminaría tras una respuesta',
  ],
  decision_without_model: [
    'the model can decide only in a stage',
    'el modelo solo puede decidir en una etapa',
  ],
  variable_in_condition: [null, 'debe ser un valor fijo, sin variables'],
  not_number_or_date: [
    'must be a number, or a date such as 2027-03-20',
    'debe ser un número, o una fecha como 2027-03-20',
  ],
  value_required: ['is required', 'falta'],
  too_many_groups: [null, 'admite como máximo {maximum} grupos con nombre'],
  endless_cycle: [
    'these nodes go round without waiting for the customer: {cycle}',
    'estos nodos dan vueltas sin esperar al cliente: {cycle}',
  ],
  tool_not_called: [
    'it never applies: this node does not use that tool',
    'nunca se cumple: este nodo no usa esa herramienta',
  ],
  edge_shadowed: [
    'it is never taken: another edge is tried first, and applies whenever this one does',
    'nunca se toma: antes se prueba otra salida, que se cumple siempre que esta',
  ],
  return_ends_flow: [
    'no global node leads here, so going back ends the flow',
    'ningún nodo global llega aquí, así que volver termina el flujo',
  ],
};

/** Why a turn came to a node. */
const MOVES: Words = {
  flow_started: [null, 'el flujo empieza aquí'],
  flow_restarted: [null, 'el flujo empieza de nuevo'],
  answers_notice: [null, 'el mensaje responde a un recordatorio o a una oferta'],
  timed_out: [null, 'el cliente llevaba aquí {minutes} min sin responder'],
  timeout_edge: [null, 'por la salida de falta de respuesta'],
  timeout_without_waiting: [
    'this node does not wait for the customer; put the edge on the question or text after it',
    'este nodo no espera al cliente; pon la salida en la pregunta o el texto que le sigue',
  ],
  no_timeout_waits: ['No follow-up is waiting here.', 'Aquí no hay ningún seguimiento pendiente.'],
  follow_up_no_channel: [null, 'No se envió el seguimiento: el canal está desconectado.'],
  follow_up_window: [null, 'No se envió el seguimiento: se cerró la ventana de 24 horas del canal.'],
  follow_up_late: [null, 'No se envió el seguimiento: lleva más de un día de retraso.'],
  follow_up_opted_out: [null, 'No se envió el seguimiento: el cliente pidió no recibir más ofertas.'],
  follow_up_overtaken: [null, 'No se envió el seguimiento: el cliente escribió antes.'],
  flow_resumed: [null, 'la conversación estaba aquí'],
  node_removed: [null, '«{node}» ya no está en el flujo'],
  model_chose: [null, 'el modelo eligió «{exit}»: {description}'],
  always_edge: ['no other way applied', 'no aplicaba otra salida'],
  pattern_matched: ['{name} fits a pattern', '{name} sigue un patrón'],
  intent_found: [null, 'el mensaje quiere decir «{name}»'],
  variable_held: [null, 'se cumplió la condición sobre {name}'],
  tool_result_held: [null, 'se cumplió la condición sobre el resultado de la herramienta'],
  back_from_global: [null, 'de vuelta de un nodo global'],
  back_to_removed_node: [null, 'de vuelta de un nodo global, a un nodo que ya no está en el flujo'],
};

/** What was amiss in a turn. */
const WARNINGS: Words = {
  flow_silent: [null, 'El flujo no dijo nada.'],
  variable_unset: [null, '{placeholder} no tiene valor.'],
  variable_too_long: [null, '{name} superaba los {maximum} caracteres, y quedó vacía.'],
  text_cut: [null, 'Un texto se cortó a los {maximum} caracteres.'],
  values_cut: [null, 'Los valores superaron los {maximum} caracteres, y el resto quedó vacío.'],
  buttons_not_list: [null, '{placeholder} no es una lista.'],
  buttons_cut: [null, 'Solo se ofrecieron los primeros {maximum} de {count} botones.'],
  button_without_label: [null, 'Un botón no tenía texto, y se omitió.'],
};

export const FLOWS: Words = { ...FAULTS, ...MOVES, ...WARNINGS };
