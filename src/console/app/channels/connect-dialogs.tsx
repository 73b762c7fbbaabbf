import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { TextField, Toggle } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Notice } from '../ui/states.js';

export interface ConnectProps {
  agent: string;
}

const TELEGRAM = gql(`mutation ConnectTelegram($agent: ID!, $botToken: String!, $answerAllInGroups: Boolean) {
  connectTelegram(agent: $agent, botToken: $botToken, answerAllInGroups: $answerAllInGroups) { id }
}`);
const WHATSAPP = gql(`mutation ConnectWhatsApp($agent: ID!, $phoneNumber: String) {
  connectWhatsApp(agent: $agent, phoneNumber: $phoneNumber) { id }
}`);
const CLOUD =
  gql(`mutation ConnectCloud($agent: ID!, $phoneNumberId: String!, $accessToken: String!, $appSecret: String!, $verifyToken: String!, $businessAccountId: String, $pin: String, $templateName: String, $templateLanguage: String) {
  connectWhatsAppCloud(agent: $agent, phoneNumberId: $phoneNumberId, accessToken: $accessToken, appSecret: $appSecret, verifyToken: $verifyToken, businessAccountId: $businessAccountId, pin: $pin, templateName: $templateName, templateLanguage: $templateLanguage) { id }
}`);

export function TelegramDialog({ agent }: ConnectProps): ReactNode {
  const [values, bind] = useForm({ agent, botToken: '', answerAllInGroups: false });
  return (
    <FormDialog title="Telegram" verb={t('Connect', 'Conectar')} onSubmit={() => mutate(TELEGRAM, values)}>
      <p className="muted">
        {t(
          'In Telegram, write /newbot to @BotFather, and paste here the token that it gives you.',
          'En Telegram, escribe /newbot a @BotFather y pega aquí el token que te dé.',
        )}
      </p>
      <TextField
        type="password"
        label={t("The bot's token", 'Token del bot')}
        required
        {...bind('botToken')}
      />
      <Toggle
        label={t('In groups, answer every message', 'En grupos, responder a todos los mensajes')}
        {...bind('answerAllInGroups')}
      />
    </FormDialog>
  );
}

export function WhatsAppDialog({ agent }: ConnectProps): ReactNode {
  const [phone, setPhone] = useState('');
  return (
    <FormDialog
      title="WhatsApp"
      verb={phone ? t('Show the code', 'Mostrar el código') : t('Show the QR code', 'Mostrar el código QR')}
      onSubmit={() => mutate(WHATSAPP, { agent, phoneNumber: phone || undefined })}
    >
      <Notice tone="warn">
        {t(
          'This links Turno as a device of your phone. It is unofficial, and WhatsApp may block the number. For one that you cannot afford to lose, use WhatsApp Business.',
          'Esto vincula Turno como un dispositivo de tu teléfono. No es oficial y WhatsApp podría bloquear el número. Si no puedes permitirte perderlo, usa WhatsApp Business.',
        )}
      </Notice>
      <TextField
        type="tel"
        label={t('Phone number (optional)', 'Número de teléfono (opcional)')}
        hint={t(
          'With its country code, to type a code in place of scanning one.',
          'Con prefijo de país, para escribir un código en vez de escanearlo.',
        )}
        value={phone}
        onChange={setPhone}
      />
    </FormDialog>
  );
}

export function CloudDialog({ agent }: ConnectProps): ReactNode {
  const [values, bind] = useForm({
    agent,
    phoneNumberId: '',
    accessToken: '',
    appSecret: '',
    verifyToken: '',
    businessAccountId: '',
    pin: '',
    templateName: '',
    templateLanguage: '',
  });
  return (
    <FormDialog
      title="WhatsApp Business"
      verb={t('Connect', 'Conectar')}
      onSubmit={() =>
        mutate(CLOUD, {
          ...values,
          businessAccountId: values.businessAccountId || undefined,
          pin: values.pin || undefined,
          templateName: values.templateName || undefined,
          templateLanguage: values.templateLanguage || undefined,
        })
      }
    >
      <p className="muted">
        {t(
          'These come from your app in Meta for Developers. Afterwards, give Meta the webhook address that the channel shows.',
          'Estos datos están en tu app de Meta for Developers. Después, dale a Meta la dirección de webhook que muestre el canal.',
        )}
      </p>
      <TextField
        label={t('Phone number ID', 'ID del número de teléfono')}
        required
        {...bind('phoneNumberId')}
      />
      <TextField
        label={t('Business account ID (recommended)', 'ID de la cuenta de WhatsApp Business (recomendado)')}
        hint={t(
          'Without it, Turno cannot tell whether messages will arrive.',
          'Sin él, Turno no puede saber si llegarán los mensajes.',
        )}
        {...bind('businessAccountId')}
      />
      <TextField
        type="password"
        label={t('Access token', 'Token de acceso')}
        required
        {...bind('accessToken')}
      />
      <TextField
        type="password"
        label={t('App secret', 'Clave secreta de la app')}
        required
        {...bind('appSecret')}
      />
      <TextField
        label={t('Verify token', 'Token de verificación')}
        hint={t('Make one up, and give Meta the same.', 'Invéntalo y dale el mismo a Meta.')}
        required
        {...bind('verifyToken')}
      />
      <TextField
        type="password"
        label={t('PIN (optional)', 'PIN (opcional)')}
        hint={t(
          'Registers a new number: its two-step PIN, or six digits that you choose.',
          'Registra un número nuevo: su PIN de verificación en dos pasos, o seis dígitos que elijas.',
        )}
        {...bind('pin')}
      />
      <div className="columns">
        <TextField
          label={t('Template for late replies (optional)', 'Plantilla tras 24 horas (opcional)')}
          {...bind('templateName')}
        />
        <TextField
          label={t("The template's language", 'Idioma de la plantilla')}
          placeholder="es"
          {...bind('templateLanguage')}
        />
      </div>
    </FormDialog>
  );
}
