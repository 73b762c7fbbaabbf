import type { Words } from './words.js';

/** Signing in, tenants, keys, providers and reports. */
export const ACCESS: Words = {
  owns_server: [
    null,
    'Esta cuenta es la titular del servidor. Solo el token de administración puede quitarle el acceso.',
  ],
  no_token: ['Sign in again.', 'Vuelve a entrar.'],
  wrong_token: [
    'The token is mistyped, or the key was revoked.',
    'El token está mal escrito, o la clave fue revocada.',
  ],
  role_needed: [
    'Your role may not do this. Ask an admin.',
    'Tu rol no permite esto. Pídelo a un administrador.',
  ],
  signed_out: ['Sign in again.', 'Vuelve a entrar.'],
  wrong_password: [null, 'El correo o la contraseña no son correctos.'],
  not_your_password: [null, 'no es tu contraseña'],
  bad_account_email: [null, 'debe ser un correo electrónico'],
  too_many_attempts: [null, 'Hubo demasiados intentos. Vuelve a probar en {minutes} min.'],
  sign_in_busy: [null, 'Hay demasiada gente entrando. Inténtalo de nuevo en un momento.'],
  no_team: [null, 'Esta cuenta no está en ningún equipo. Pide una invitación a un administrador.'],
  run_key: [null, 'Usa una clave de administración o de operador.'],
  no_account: [null, 'Entraste con una clave, que no tiene cuenta.'],
  no_reset_mail: [null, 'Este servidor no envía correo. Pide un enlace a un administrador.'],
  dead_link: [null, 'Este enlace ya se usó, caducó o está incompleto. Entra, o pide uno nuevo.'],
  account_made_meanwhile: [null, 'Se acaba de crear una cuenta con este correo. Abre el enlace otra vez.'],
  already_member: [null, 'ya está en este equipo'],
  team_full: [null, 'Un equipo tiene como máximo {maximum} personas, contando las invitadas.'],
  last_admin: [null, 'Es la única persona con administración. Dásela antes a otra.'],
  account_shared: [
    null,
    'Esta cuenta también abre otra organización. Solo puede restablecerla su titular, por correo, o quien administra el servidor.',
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
