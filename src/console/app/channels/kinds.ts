import type { ReactNode } from 'react';
import { t } from '../state/language.js';
import type { IconName } from '../ui/icon.js';
import { CloudDialog, type ConnectProps, TelegramDialog, WhatsAppDialog } from './connect-dialogs.js';
import { WebChatDialog } from './web-chat.js';

interface Kind {
  name: string;
  about: string;
  icon: IconName;
  Form(props: ConnectProps): ReactNode;
}

export function channelKinds(): Record<string, Kind> {
  return {
    web: {
      name: t('Web chat', 'Chat web'),
      about: t(
        'On your site or its own page. Ready at once.',
        'En tu sitio o en su propia página. Listo al instante.',
      ),
      icon: 'globe',
      Form: WebChatDialog,
    },
    whatsapp: {
      name: 'WhatsApp',
      about: t('Scan a QR code with your phone.', 'Escanea un código QR con tu teléfono.'),
      icon: 'phone',
      Form: WhatsAppDialog,
    },
    'whatsapp-cloud': {
      name: 'WhatsApp Business',
      about: t("Through Meta's official service.", 'Con el servicio oficial de Meta.'),
      icon: 'chat',
      Form: CloudDialog,
    },
    telegram: {
      name: 'Telegram',
      about: t('With a bot of your own.', 'Con un bot propio.'),
      icon: 'send',
      Form: TelegramDialog,
    },
  };
}
