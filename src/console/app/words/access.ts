import type { Words } from './words.js';

/** Signing in, tenants, keys, providers and reports. */
export const ACCESS: Words = {
  no_token: ['Paste a token or a key, with no spaces.', 'Pega un token o una clave, sin espacios.'],
  wrong_token: ['It is mistyped, or the key was revoked.', 'Está mal escrito, o la clave fue revocada.'],
  role_needed: [
    'Your key may not do this. Ask an admin.',
    'Tu clave no permite esto. Pídelo a un administrador.',
  ],
  request_key_too_long: [null, 'Una Idempotency-Key tiene como máximo {maximum} caracteres.'],
  request_key_reused: [null, 'Esa Idempotency-Key ya se usó para otra petición.'],
  request_answer_lost: [null, 'Esto ya se recibió. Mira si quedó guardado antes de enviarlo otra vez.'],
  request_running: [null, 'Esto ya se recibió y aún no termina. Inténtalo de nuevo en un momento.'],
  tenant_taken: [null, 'Ya existe la organización «{slug}». Elige otro identificador.'],
  no_provider: [
    'There is no model provider. Add one under Model providers.',
    'No hay proveedor de modelos. Añade uno en Proveedores.',
  ],
  too_many_providers: [null, 'Puede haber hasta {maximum} proveedores. Elimina uno antes.'],
  not_ascii: ['must be copied whole, with no spaces', 'debe copiarse entera, sin espacios'],
  reserved_fields: [null, 'no puede incluir {fields}'],
  json_too_long: [null, 'admite como máximo {maximum} caracteres'],
  secret_needed_again: [
    'must be entered again, since the address changed',
    'debe escribirse de nuevo, porque cambió la dirección',
  ],
  blocked_url: [
    null,
    'debe ser una dirección pública, sin usuario ni contraseña. Quien administra el servidor puede permitir las privadas',
  ],
  period_reversed: ['must not be after the end', 'no puede ser posterior al final'],
  period_too_long: [null, 'un informe abarca como máximo {maximum} días'],
};
