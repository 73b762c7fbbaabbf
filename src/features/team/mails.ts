import type { Mail } from '../../platform/mail.js';
import type { NewLink } from './links.js';

export function invitationMail(
  { email, url }: NewLink,
  from: string,
  tenant: string,
  language?: string | null,
): Mail {
  return language === 'es'
    ? {
        to: email,
        subject: `Únete a ${tenant} en Turno`,
        text: `${from} te invita al equipo de ${tenant}. Para unirte, abre este enlace en los próximos 7 días:\n\n${url}\n`,
      }
    : {
        to: email,
        subject: `Join ${tenant} on Turno`,
        text: `${from} invites you to the team of ${tenant}. To join, open this link within 7 days:\n\n${url}\n`,
      };
}

export function resetMail({ email, url }: NewLink, language?: string): Mail {
  return language === 'es'
    ? {
        to: email,
        subject: 'Tu contraseña de Turno',
        text: `Para elegir una contraseña nueva, abre este enlace antes de una hora:\n\n${url}\n\nSi no lo pediste, no hagas nada: tu contraseña sigue igual.\n`,
      }
    : {
        to: email,
        subject: 'Your Turno password',
        text: `To choose a new password, open this link within an hour:\n\n${url}\n\nIf you did not ask for it, do nothing: your password stays as it is.\n`,
      };
}
