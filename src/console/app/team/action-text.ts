import { t } from '../state/language.js';

/** Each is a pattern for a part of an action's name, with its words. The first that fits is taken. */
type Wording = [pattern: RegExp, en: string, es: string];

const WHOLE: Wording[] = [
  [/^jointeam/, 'Joined the team', 'Se unió al equipo'],
  [/^invitemember/, 'Invited someone', 'Invitó a alguien'],
  [/^removemember/, 'Removed someone', 'Quitó a alguien'],
  [/^setmemberrole/, "Changed someone's access", 'Cambió el acceso de alguien'],
  [/^createresetlink/, 'Made a password link', 'Creó un enlace de contraseña'],
  [/password$/, 'Chose a new password', 'Eligió una contraseña nueva'],
  [/^renameaccount/, 'Changed their name', 'Cambió su nombre'],
  [/^(applysetup|setup\.apply)/, 'Applied a set-up from files', 'Aplicó una configuración desde archivos'],
  [
    /^(copysetup|setup\.copy)/,
    "Copied another tenant's set-up",
    'Copió la configuración de otra organización',
  ],
  [/takeover/, 'Took over a conversation', 'Tomó una conversación'],
  [/handback/, 'Handed a conversation back', 'Devolvió una conversación'],
  [/mergecontacts|contacts\.merge/, 'Merged two contacts', 'Unió dos contactos'],
  [/deleterecords|data\.deletemany/, 'Deleted records', 'Eliminó registros'],
  [/import(records|csv|entity)|importcontacts/, 'Imported a file', 'Importó un archivo'],
  [/answermessage|writeanswer|example/, 'Taught an agent', 'Enseñó a un agente'],
  [/^createwebsigningsecret/, "Made a web chat's signing secret", 'Creó el secreto de firma de un chat web'],
  [
    /^deletewebsigningsecret/,
    "Deleted a web chat's signing secret",
    'Eliminó el secreto de firma de un chat web',
  ],
  [
    /^revokefeed/,
    "Replaced a calendar feed's address",
    'Cambió la dirección de suscripción de un calendario',
  ],
  [/adoptpreset/, "Used a preset's flow", 'Usó el flujo de un kit'],
  [/^removesamples/, 'Removed the samples', 'Quitó los ejemplos'],
  [/set(model)?prices/, "Changed the models' prices", 'Cambió los precios de los modelos'],
  [/^fetchfileagain/, 'Asked for a lost file again', 'Volvió a pedir un archivo perdido'],
];

const VERBS: Wording[] = [
  [/^(create|define|from)/, 'Created', 'Creó'],
  [/^(add|upload)/, 'Added', 'Añadió'],
  [/^(update|set|configure|order|replace)/, 'Changed', 'Cambió'],
  [/^save/, 'Saved', 'Guardó'],
  [/^(delete|remove|uninstall)/, 'Deleted', 'Eliminó'],
  [/^erase/, 'Erased', 'Borró'],
  [/^publish/, 'Published', 'Publicó'],
  [/^(rollback|restore)/, 'Restored', 'Restauró'],
  [/^connect/, 'Connected', 'Conectó'],
  [/^disconnect/, 'Disconnected', 'Desconectó'],
  [/^install/, 'Installed', 'Instaló'],
  [/^activate/, 'Turned on', 'Activó'],
  [/^deactivate/, 'Turned off', 'Desactivó'],
  [/^cancel/, 'Cancelled', 'Canceló'],
  [/^move/, 'Moved', 'Movió'],
  [/^assign/, 'Assigned', 'Asignó'],
  [/^close/, 'Closed', 'Cerró'],
  [/^revoke/, 'Revoked', 'Revocó'],
  [/^(retry|replay)/, 'Retried', 'Reintentó'],
  [/^dismiss/, 'Dismissed', 'Descartó'],
  [/^start/, 'Started', 'Inició'],
  [/^pause/, 'Paused', 'Pausó'],
  [/^sync/, 'Synced', 'Sincronizó'],
  [/^refresh/, 'Refreshed', 'Actualizó'],
];

const NOUNS: Wording[] = [
  [/broadcast.*limits/, 'the pace of broadcasts', 'el ritmo de las difusiones'],
  [/broadcast/, 'a broadcast', 'una difusión'],
  [/consent/, "a contact's consent", 'el consentimiento de un contacto'],
  [/apikey/, 'a key', 'una clave'],
  [/invitation/, 'an invitation', 'una invitación'],
  [/tenant/, 'the tenant', 'la organización'],
  [/agent/, 'an agent', 'un agente'],
  [/booking/, 'a booking', 'una reserva'],
  [/waitlist/, 'a place on the waiting list', 'un lugar en la lista de espera'],
  [/resource/, 'a resource', 'un recurso'],
  [/service/, 'a service', 'un servicio'],
  [/closure|exception/, 'a day off', 'un día libre'],
  [/diary/, 'the booking settings', 'los ajustes de reservas'],
  [/calendar|feed/, 'a calendar', 'un calendario'],
  [/contact/, 'a contact', 'un contacto'],
  [/conversation/, 'a conversation', 'una conversación'],
  [/note/, 'a note', 'una nota'],
  [/reply/, 'a saved reply', 'una respuesta guardada'],
  [/hours/, "the team's hours", 'el horario del equipo'],
  [/alert/, 'their alerts', 'sus avisos'],
  [/http.?tool/, 'an HTTP tool', 'una herramienta HTTP'],
  [/webhook/, 'a webhook', 'un webhook'],
  [/delivery|message/, 'a message', 'un mensaje'],
  [/channel|telegram|whatsapp|web/, 'a channel', 'un canal'],
  [/rule/, 'a business rule', 'una regla de negocio'],
  [/entity/, 'an entity', 'una entidad'],
  [/record|^data/, 'a record', 'un registro'],
  [/document|knowledge/, 'a document', 'un documento'],
  [/file/, 'a file', 'un archivo'],
  [/provider/, 'a model provider', 'un proveedor'],
  [/integration/, 'an integration', 'una integración'],
  [/template/, 'a shared prompt', 'una plantilla'],
  [/preset/, 'a preset', 'un kit'],
  [/check/, 'a check', 'una comprobación'],
  [/memory/, 'a memory', 'un recuerdo'],
  [/job/, 'a job', 'una tarea'],
];

function wordsOf(wordings: Wording[], name: string): string | undefined {
  const [, en, es] = wordings.find(([pattern]) => pattern.test(name)) ?? [];
  return en && es && t(en, es);
}

/** Words an action such as `updateAgent` or `data.create_booking`. One that has no words keeps its name. */
export function actionText(action: string): string {
  const name = action.toLowerCase().replaceAll('_', '');
  const [verb, noun] = [wordsOf(VERBS, name.replace(/^\w+\./, '')), wordsOf(NOUNS, name)];
  return wordsOf(WHOLE, name) ?? (verb && noun ? `${verb} ${noun}` : action);
}
