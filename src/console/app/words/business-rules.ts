import type { Words } from './words.js';

/** Why a business rule's action failed, or did less than it was meant to. */
export const BUSINESS_RULES: Words = {
  rule_switched_off: [null, 'Se desactivó la regla.'],
  rule_crashed: [null, 'Algo falló en el servidor. La causa está en el registro de Turno.'],
  record_keeps_changing: [null, 'El registro no dejó de cambiar mientras se ejecutaba la acción.'],
  rule_model_failed: [null, 'El proveedor de modelos falló: {cause}'],
  rule_tool_failed: [null, 'La herramienta {tool} falló: {cause}'],
  unfit_answer: [null, 'La respuesta del modelo no sirve para el campo «{key}».'],
  filled_prompt_too_long: [null, 'Las instrucciones, ya rellenas, pasan de {maximum} caracteres.'],
  record_lacks_values: [null, 'El registro no tenía valor para: {fields}.'],
  record_has_no_customer: [null, 'El registro no tiene cliente, así que no se envió nada.'],
  over_budget: [null, 'Se agotó el presupuesto de tokens.'],
  provider_error: [null, 'El proveedor de modelos está fallando.'],
};
