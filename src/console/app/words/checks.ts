import type { Params } from '../../../sdk/problem.js';
import type { Words } from './words.js';

const SPANISH: Record<string, string> = {
  rule: 'una regla',
  flow: 'el flujo',
  llm: 'el modelo',
  fallback: 'el mensaje fijo',
  human: 'una persona',
  error: 'un error',
  timeout: 'el tiempo agotado',
  max_steps: 'los pasos agotados',
};

const because = (cause: unknown): string => (cause ? ' ({cause})' : '');

/** A way in which a check failed. A refused publish also names the check. */
function shortfall(spanish: (params: Params) => string): Words[string] {
  return [null, (params) => `${params.check ? '{check}: ' : ''}${spanish(params)}`];
}

export const CHECKS: Words = {
  check_turn_failed: shortfall(
    ({ status, cause }) => `la respuesta terminó con ${SPANISH[String(status)]}${because(cause)}`,
  ),
  check_wrong_path: shortfall(
    ({ expected, actual, cause }) =>
      `debía responder ${SPANISH[String(expected)]}, pero respondió ${SPANISH[String(actual)]}${because(cause)}`,
  ),
  check_wrong_node: shortfall(
    ({ actual }) =>
      `debía terminar en «{expected}», pero ${actual ? 'terminó en «{actual}»' : 'no estaba en el flujo'}`,
  ),
  check_tool_not_called: shortfall(
    ({ actual }) =>
      `debía usar {expected}, pero ${String(actual) ? 'usó {actual}' : 'no usó ninguna herramienta'}`,
  ),
  check_text_missing: shortfall(({ actual }) =>
    actual
      ? 'se esperaba «{expected}» en la respuesta, pero fue «{actual}»'
      : 'se esperaba «{expected}», pero no hubo respuesta',
  ),
  session_without_answer: [
    'This conversation does not start with an answer from the agent.',
    'Esta conversación no empieza con una respuesta del agente.',
  ],
};
